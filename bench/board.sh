#!/usr/bin/env bash
# Measures each kind of link on a virtual board, clean and with faults, then the memory of a run, and then the host
# alone. The UART is the baseline. Run scripts/build first. It needs GNU time.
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

# usage: write_vectors STEPS
write_vectors() {
  awk -v steps="$1" 'function word() { return int(rand() * 2^16) * 2^16 + int(rand() * 2^16) } BEGIN {
    print "test,a,b,x,y"
    for (srand(1); steps-- > 0;) {
      a = word(); b = word()
      printf "soak,%.0f,%.0f,%.0f,%.0f\n", a, b, x, y
      carry = int(x / 2^31)
      x = (x * 2 + int(y / 2^31) + a) % 2^32
      y = (y * 2 + carry + b) % 2^32
    }
  }' >vectors.csv
}

# usage: memory STEPS
# Prints the peak memory of hilt in kB, without the emulator's. The image is in the cache by then.
memory() {
  write_vectors "$1"
  "$hilt" virtual-board --board glasgow -- /usr/bin/time -o memory -f %M \
    "$hilt" run "$root/bench/mixer.v" --vectors vectors.csv --target board --board glasgow --quiet \
    >log 2>&1 || { cat log >&2 && exit 1; }
  cat memory
}

write_vectors "$steps"
echo '| board | steps a second | MB/s each way | times the UART | steps a second with faults |'
echo '| --- | --- | --- | --- | --- |'
for board in icebreaker glasgow "$root/examples/boards/ft232h-fifo.toml"; do
  clean=$(rate "$board")
  faulty=$(rate "$board" --fault corrupt:0.0001 --fault drop:0.0001)
  awk -v name="${board##*/}" -v clean="$clean" -v faulty="$faulty" -v uart="${uart:=$clean}" 'BEGIN {
    printf "| %s | %.0f | %.2f | %.1f | %.0f |\n", name, clean, clean * 8 / 1e6, clean / uart, faulty }'
done
echo
echo '| what | MB | MB at a tenth of the steps | ratio |'
echo '| --- | --- | --- | --- |'
few=$(memory "$steps")
many=$(memory $((steps * 10)))
awk -v steps=$((steps * 10)) -v few="$few" -v many="$many" 'BEGIN {
  printf "| Memory of %d steps on glasgow | %.0f | %.0f | %.2f |\n", steps, many / 1000, few / 1000, many / few }'
echo
"$root/scripts/build" hilt-bench-host-link >&2
"$root/build/bin/hilt-bench-host-link" "$root/bench/mixer.v"
