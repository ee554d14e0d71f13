#!/usr/bin/env bash
# Runs the benchmarks of docs/reference/figures.md, each beside its baseline.
#
# usage: bench/run.sh [FOLDER [FORMULAS.tsv]]    FOLDER has hilt.toml projects at any depth; the default is examples/
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

"$root/scripts/build" bench >&2
"$root/build/bin/hilt-bench-closure" "${1:-$root/examples}"
if (($# > 1)); then "$root/bench/formulas.sh" "$2"; fi

# The first is what yosys-smtbmc takes by default. Debian has the last.
for solver in yices-smt2 bitwuzla z3 ''; do
  if type -P "$solver" >/dev/null; then break; fi
done
[[ -n $solver ]] || { echo "bench/run.sh: error: yosys-smtbmc needs yices, bitwuzla or z3 on PATH" >&2 && exit 2; }
"$root/build/bin/hilt-bench-smtbmc" "${solver%-smt2}" 300 "$root/tests/cases/uart.v"

"$root/bench/speed.sh"
