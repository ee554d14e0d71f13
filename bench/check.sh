#!/usr/bin/env bash
# Times the certificates and the check of a design with many proofs, beside its run. Run scripts/build first.
#
# usage: bench/check.sh [LANES]
set -euo pipefail
hilt=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")/build/bin/hilt
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export HILT_CACHE=$work/cache

cat >lanes.sv <<'END'
module lane #(parameter LIMIT = 5) (input clk, rst, go, a, b, output y, alarm);
  logic [3:0] count, twin;
  always_ff @(posedge clk)
    if (rst) {count, twin} <= 0;
    else if (go && (a || b)) begin
      count <= count == LIMIT ? 0 : count + 1;
      twin <= twin >= LIMIT ? 0 : twin + 1;
    end
  assign y = count == 2 && a || twin == 3 && !b;
  assign alarm = count != twin || count > LIMIT;
endmodule

module lanes #(parameter N = 1) (input clk, rst, input [N-1:0] go, a, b, output [N-1:0] y, alarm);
  for (genvar i = 0; i < N; i++) lane #(5 + i % 9) u (clk, rst, go[i], a[i], b[i], y[i], alarm[i]);
endmodule
END

# Prints the wall time of a command of hilt's, in seconds.
seconds() {
  local start=$EPOCHREALTIME
  "$hilt" "$@" >log 2>&1 || { cat log >&2 && exit 1; }
  awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { printf "%.2f\n", end - start }'
}

# The first run builds Verilator's runtime.
seconds mcdc lanes.sv >/dev/null
run=$(seconds mcdc lanes.sv -G "N=${1:-100}" --timeout 600)
rm -r cache/certificate
with=$(seconds merge hilt-out --out merged)
without=$(seconds merge hilt-out --out merged)
check=$(seconds check)
grep -E '^  (design|proofs) ' log
awk -v run="$run" -v with="$with" -v without="$without" -v check="$check" 'BEGIN {
  printf "hilt mcdc: %.1f s\n", run
  printf "its certificates: %.1f s, %.0f%% of that\n", with - without, 100 * (with - without) / run
  printf "hilt check: %.1f s, %.0f%% of that\n", check, 100 * check / run
}'
