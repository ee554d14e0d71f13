#!/usr/bin/env bash
# Peak memory and time of `hilt measure` on a large waveform and on a tenth of it, beside sha256sum of the same file.
# Run scripts/build first. It needs Icarus Verilog, GNU time, and free space in $TMPDIR of about twice the large file.
#
# usage: bench/measure.sh [MEGABYTES]    the size of the large file, at least 100; 1000 if not given
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$root/tests/cases/uart.v" .

# Random inputs in every cycle. With +race they change on the active edge, which makes hilt read the file twice.
cat >tb.v <<'EOF'
module tb;
  reg clk = 0, start = 0, rx = 1, ack = 0;
  reg [7:0] din = 0;
  integer cycles;
  uart dut (.clk(clk), .start(start), .din(din), .rx(rx), .ack(ack));
  initial if ($value$plusargs("cycles=%d", cycles)) begin
    $dumpfile("tb.vcd");
    $dumpvars;
    repeat (cycles) begin
      #5 clk = 1;
      if ($test$plusargs("race")) {start, rx, ack, din} <= $random;
      #5 clk = 0;
      if (!$test$plusargs("race")) {start, rx, ack, din} <= $random;
    end
    #1 $finish;
  end
endmodule
EOF
iverilog -o sim uart.v tb.v

cat >model.cpp <<'EOF'
#include "hilt_model.hpp"
struct Transmitter {
    unsigned frame = 0, clocks_left = 0;
    void step(const hilt::Inputs& in, hilt::Outputs& out) {
        out.tx = clocks_left == 0 || (frame >> ((176 - clocks_left) / 16) & 1);
        if (clocks_left != 0) {
            --clocks_left;
        } else if (in.start) {
            frame = 1024 | __builtin_parity(in.din) << 9 | in.din << 1;
            clocks_left = 176;
        }
    }
};
HILT_MODEL(Transmitter);
EOF

# usage: timed COMMAND...
# Prints the wall time and the processor time in seconds, and the peak memory in kB.
timed() {
  /usr/bin/time -o used -f '%e %U %S %M' "$@" >log 2>&1 || { cat log >&2 && exit 1; }
  awk '{ print $1, $2 + $3, $4 }' used
}

# usage: dump MEGABYTES [PLUSARG]
dump() {
  steps=$(($1 * 14500))
  vvp -n sim "+cycles=$steps" "${@:2}" >/dev/null
}

# usage: row TITLE [OPTION...]
row() {
  local baseline measured
  baseline=$(timed sha256sum tb.vcd)
  measured=$(timed "$root/build/bin/hilt" measure uart.v --vcd tb.vcd --quiet "${@:2}")
  echo "$(stat -c %s tb.vcd) $steps $measured $baseline" | awk -v title="$1" '{
    printf "%-14s %5.0f MB %9d steps  peak %4.0f MB  %5.1f s, %4.1f times sha256sum  processor %5.1f s, %4.1f times\n",
      title, $1 / 1e6, $2, $5 / 1e3, $3, $3 / $6, $4, $4 / $7
  }'
}

dump 10
row "to fill the cache" --model model.cpp >/dev/null
for megabytes in $((${1:-1000} / 10)) "${1:-1000}"; do
  dump "$megabytes"
  row "between edges"
  row "with a model" --model model.cpp
  dump "$megabytes" +race
  row "on the edge"
done
