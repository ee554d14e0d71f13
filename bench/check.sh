#!/usr/bin/env bash
# Times a merge and the check of a design with many proofs, beside its run. Run scripts/build first.
#
# usage: bench/check.sh [LANES]
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
hilt=$root/build/bin/hilt
lanes=("$root"/bench/lane{,s}.sv)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export HILT_CACHE=$work/cache

# Prints the wall time of a command of hilt's, in seconds.
seconds() {
  local start=$EPOCHREALTIME
  "$hilt" "$@" >log 2>&1 || { cat log >&2 && exit 1; }
  awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { printf "%.2f\n", end - start }'
}

# The first run builds Verilator's runtime.
seconds mcdc "${lanes[@]}" >/dev/null
run=$(seconds mcdc "${lanes[@]}" -G "N=${1:-100}" --timeout 600)
merge=$(seconds merge hilt-out --out merged)
check=$(seconds check)
grep -E '^  (design|proofs) ' log
awk -v run="$run" -v merge="$merge" -v check="$check" 'BEGIN {
  printf "hilt mcdc: %.1f s\n", run
  printf "hilt merge: %.1f s, %.0f%% of that\n", merge, 100 * merge / run
  printf "hilt check: %.1f s, %.0f%% of that\n", check, 100 * check / run
}'
