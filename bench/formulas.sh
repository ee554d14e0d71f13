#!/usr/bin/env bash
# Counts the vectors of a masking suite for each formula of a table, beside the least that is possible.
#
# usage: bench/formulas.sh TABLE.tsv
#
# The table has a header, and the columns `id`, `formula` and `masking_minimum_vectors`. A formula is Verilog over
# one-bit names. Where no condition has a pair, two vectors are still needed, for the two outcomes.
set -euo pipefail
[[ $# == 1 && -f $1 ]] || { echo "usage: bench/formulas.sh TABLE.tsv" >&2 && exit 2; }
hilt=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")/build/bin/hilt
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

columns() {
  awk -F '\t' -v OFS='\t' '{ sub(/\r$/, "") } NR == 1 { for (i = 1; i <= NF; ++i) at[$i] = i; next }
    NF { print $at["id"], $at["masking_minimum_vectors"], $at["formula"] }' "$1"
}

all=0 all_least=0
echo "| formula | vectors | least |"
while IFS=$'\t' read -r id least formula; do
  inputs=$(grep -oE '[A-Za-z_][A-Za-z0-9_]*' <<<"$formula" | sort -u | paste -sd ,)
  echo "module formula(input $inputs, output outcome_); assign outcome_ = $formula; endmodule" >"$work/formula.v"
  (cd "$work" && "$hilt" mcdc formula.v --quiet --fail-under 100 >log 2>&1) || { cat "$work/log" >&2 && exit 1; }
  vectors=$(($(wc -l <"$work/hilt-out/vectors.csv") - 1))
  least=$((least < 2 ? 2 : least))
  all=$((all + vectors)) all_least=$((all_least + least))
  echo "| $id | $vectors | $least |"
done < <(columns "$1")
echo "| all | $all | $all_least |"
