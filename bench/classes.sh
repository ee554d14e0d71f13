#!/usr/bin/env bash
# Times the memory example's 157,464 class sequences, beside the same steps as a vector file. Run scripts/build first.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# usage: best_of RUNS COMMAND OPTION...
# Prints the shortest wall time, in seconds.
best_of() {
  local runs=$1 start
  shift
  for ((; runs > 0; --runs)); do
    start=$EPOCHREALTIME
    "$root/build/bin/hilt" "$@" --project "$root/examples/memory/hilt.toml" --quiet >"$work/log" 2>&1 ||
      { cat "$work/log" >&2 && exit 1; }
    echo "$start $EPOCHREALTIME"
  done | awk 'NR == 1 || $2 - $1 < best { best = $2 - $1 } END { printf "%.3f\n", best }'
}

best_of 1 classes --length 3 --write-all --out "$work/all" >/dev/null
swept=$(best_of 10 classes --length 3 --out "$work/out")
one_by_one=$(best_of 2 run --vectors "$work/all/vectors.csv" --out "$work/out")
awk -v swept="$swept" -v baseline="$one_by_one" 'BEGIN {
  printf "hilt classes: %.2f s\nhilt run on the same tests: %.2f s, %.0f times as long\n", swept, baseline, baseline / swept
}'
