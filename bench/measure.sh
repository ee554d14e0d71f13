#!/usr/bin/env bash
# Peak memory and time of `hilt measure` on a small and on a large waveform, beside sha256sum of the same file.
# Run scripts/build first. It needs Icarus Verilog, GNU time, and free space in $TMPDIR of about twice the large file.
#
# usage: bench/measure.sh [MEGABYTES]    the size of the large file; 1000 if not given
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

# usage: timed COMMAND...
# Prints the processor time in seconds, and the peak memory in kB.
timed() {
  /usr/bin/time -o used -f '%U %S %M' "$@" >log 2>&1 || { cat log >&2 && exit 1; }
  awk '{ print $1 + $2, $3 }' used
}

# usage: row TITLE MEGABYTES [PLUSARG]
row() {
  local baseline measured
  vvp -n sim "+cycles=$(($2 * 14500))" "${@:3}" >/dev/null
  baseline=$(timed sha256sum tb.vcd)
  measured=$(timed "$root/build/bin/hilt" measure uart.v --vcd tb.vcd --quiet)
  echo "$(stat -c %s tb.vcd) $(($2 * 14500)) $measured $baseline" | awk -v title="$1" '{
    printf "%-14s %5.0f MB %9d steps  peak %4.0f MB  %6.1f s, %4.1f times sha256sum\n", title, $1 / 1e6, $2, $4 / 1e3, $3, $3 / $5
  }'
}

row "to fill the cache" 5 >/dev/null
row "between edges" 10
row "between edges" "${1:-1000}"
row "on the edge" "${1:-1000}" +race
