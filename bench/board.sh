#!/usr/bin/env bash
# Measures the link on a virtual iCEBreaker, then soaks it with faults. Run scripts/build first.
#
# usage: bench/board.sh [STEPS]
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
hilt=$root/build/bin/hilt
steps=${1:-1000000}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# usage: field FILE KEY
field() { grep -o "\"$2\": *[0-9.e+-]*" "$1" | head -n 1 | sed 's/.*: *//'; }

# usage: run NAME FAULT_OPTIONS...
# The vectors have their expected values, so hilt fails unless every response of the board has them.
run() {
  local name=$1
  shift
  HILT_VIRTUAL_STATS=$name.json "$hilt" virtual-board --board icebreaker "$@" -- \
    "$hilt" run "$root/bench/mixer.v" --vectors vectors.csv --target board --board icebreaker --out "$name" --quiet \
    >"$name.log" || { cat "$name.log" && exit 1; }
}

awk -v steps="$steps" 'BEGIN {
  print "test,value,state"
  for (srand(1); steps-- > 0; state = (state * 2 % 2^32 + int(state / 2^31) + value) % 2^32) {
    value = int(rand() * 2^16) * 2^16 + int(rand() * 2^16)
    printf "soak,%.0f,%.0f\n", value, state
  }
}' >vectors.csv

run clean
awk -v steps="$steps" -v baud="$(field clean.json baud)" -v seconds="$(field clean.json stepping_seconds)" 'BEGIN {
  printf "clean:  %d steps in %.3f s of board time: %.1f%% of the bytes that %d baud carries each way\n",
    steps, seconds, 100 * (steps * 4 / seconds) / (baud / 10), baud
}'

run faulty --fault corrupt:0.0001 --fault drop:0.0001
printf 'faulty: the same %d checked bits, in %s s of board time, after %d damaged frames\n' \
  "$(field faulty/report.json checked_bits)" "$(field faulty.json stepping_seconds)" \
  "$(field faulty/report.json damaged_frames)"
