#!/usr/bin/env bash
# Measures each kind of link on a virtual board, clean and with faults, and then the host alone. The UART is the
# baseline. Run scripts/build first.
#
# usage: bench/board.sh [STEPS]
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
hilt=$root/build/bin/hilt
steps=${1:-300000}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export HILT_DATA=$work/data

# usage: rate BOARD FAULT_OPTIONS...
# Prints the steps per second of board time. The vectors have their expected values, so hilt fails unless every
# response of the board has them.
rate() {
  local board=$1
  shift
  HILT_VIRTUAL_STATS=statistics.json "$hilt" virtual-board --board "$board" "$@" -- \
    "$hilt" run "$root/bench/mixer.v" --vectors vectors.csv --target board --board "$board" --quiet \
    >log 2>&1 || { cat log >&2 && exit 1; }
  grep -o '"stepping_seconds": *[0-9.e+-]*' statistics.json | awk -F : -v steps="$steps" '{ print steps / $2 }'
}

awk -v steps="$steps" 'function word() { return int(rand() * 2^16) * 2^16 + int(rand() * 2^16) } BEGIN {
  print "test,a,b,x,y"
  for (srand(1); steps-- > 0;) {
    a = word(); b = word()
    printf "soak,%.0f,%.0f,%.0f,%.0f\n", a, b, x, y
    carry = int(x / 2^31)
    x = (x * 2 + int(y / 2^31) + a) % 2^32
    y = (y * 2 + carry + b) % 2^32
  }
}' >vectors.csv

echo '| board | steps a second | MB/s each way | times the UART | steps a second with faults |'
echo '| --- | --- | --- | --- | --- |'
for board in icebreaker glasgow "$root/examples/boards/ft232h-fifo.toml"; do
  clean=$(rate "$board")
  faulty=$(rate "$board" --fault corrupt:0.0001 --fault drop:0.0001)
  awk -v name="${board##*/}" -v clean="$clean" -v faulty="$faulty" -v uart="${uart:=$clean}" 'BEGIN {
    printf "| %s | %.0f | %.2f | %.1f | %.0f |\n", name, clean, clean * 8 / 1e6, clean / uart, faulty }'
done
echo
"$root/scripts/build" hilt-bench-host-link >&2
"$root/build/bin/hilt-bench-host-link" "$root/bench/mixer.v"
