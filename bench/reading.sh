#!/usr/bin/env bash
# Times the reading of large designs, with an empty cache, beside that of Yosys alone. Run scripts/build first.
#
# usage: bench/reading.sh [FILE... [-y DIR] [-I DIR] [-D NAME] --top NAME [-- HILT_OPTION...]]
#
# The arguments name one more design, with full paths. SCALE multiplies the sizes of the generated ones, and ONLY is a
# pattern for their names. The baseline reads the source without probes, and is stopped after PATIENCE seconds (20).
# It needs GNU time.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

scaled() { awk -v n="$1" -v scale="${SCALE:-1}" 'BEGIN { printf "%d", n * scale }'; }

# Prints as many lines of a format, which takes a label and a value. Every fourth value is a sum, unless told "constant".
lines() {
  awk -v n="$1" -v format="$2\n" -v constant="${3:-}" 'BEGIN {
    srand(1)
    for (i = 0; i < n; i++) printf format, i * 7, (i % 4 || constant ? "" : "a + ") int(rand() * 65536)
  }'
}

# Prints a memory of so many bytes, with a line that gives it its first values.
memory() {
  echo "module top(input clk, we, input [$(awk -v n="$1" 'BEGIN { while (2 ^ (b + 1) < n) b++; print b }'):0] a,
                   input [7:0] d, output logic [7:0] y);
    logic [7:0] mem [$1];
    $2
    always @(posedge clk) begin if (we) mem[a] <= d; y <= mem[a]; end"
}

generate() {
  local ports='input [15:0] s, a, output logic [15:0] y' arms bytes
  arms=$(scaled 2000) bytes=$(scaled 1048576)
  case $1 in
    case) echo "module top($ports); always @* case (s)" && lines "$arms" '%d: y = %s;' && echo 'default: y = 0; endcase' ;;
    case-clocked) echo "module top(input clk, $ports); always @(posedge clk) case (s)" &&
      lines "$arms" '%d: y <= %s;' && echo endcase ;;
    case-function) echo "module top($ports); assign y = f(s, a); function [15:0] f(input [15:0] s, a); case (s)" &&
      lines "$arms" '%d: f = %s;' && echo 'default: f = 0; endcase endfunction' ;;
    case-rom) echo "module top($ports); always @* case (s)" && lines "$arms" '%d: y = %s;' constant &&
      echo 'default: y = 0; endcase' ;;
    else-if) echo "module top($ports); always @*" && lines "$(scaled 500)" 'if (s == %d) y = %s; else' && echo 'y = 0;' ;;
    memory) memory "$bytes" '' ;;
    memory-cleared) memory "$bytes" "initial for (int i = 0; i < $bytes; i++) mem[i] = 0;" ;;
    memory-image)
      awk -v n="$bytes" 'BEGIN { srand(1); while (n--) printf "%02x\n", int(rand() * 256) }' >image.hex
      memory "$bytes" "initial \$readmemh(\"$work/image.hex\", mem);"
      ;;
  esac
  echo endmodule
}

# Prints the wall time, the processor time, the peak memory in KB and the exit status of a command.
measure() {
  /usr/bin/time -q -o figures -f '%e %U %S %M %x' "$@" >log 2>&1 || true
  awk '{ print $1, $2 + $3, $4, $5 }' figures
}

# Takes a name, and then the arguments of the script.
compare() {
  local name=$1 sources=() own baseline
  shift
  while (($# > 0)) && [[ $1 != -- ]]; do sources+=("$1") && shift; done
  rm -rf cache hilt.toml ./*_model.cpp
  own=$(HILT_CACHE=$work/cache measure "$root/build/bin/hilt" init "${sources[@]}" "${@:2}")
  [[ $own == *' 0' ]] || { cat log >&2 && exit 1; }
  baseline=$(measure timeout "${PATIENCE:-20}" "$root/.env/bin/yosys" -q -p \
    "read_slang --compat vcs --unroll-limit 100000000 ${sources[*]}; memory_collect; opt_clean; write_json cells.json")
  awk -v name="$name" '{
    printf "%-16s %8.2f %8.2f %8.0f", name, $1, $2, $3 / 1000
    if ($8 == 0) printf " %10.2f %8.2f\n", $5, $1 / ($5 + 0.005)
    else if ($8 == 124) printf " %10s %8s\n", sprintf(">%.0f", $5), sprintf("<%.2f", $1 / $5)
    else printf " %10s\n", "failed"
  }' <<<"$own $baseline"
}

printf '%-16s %8s %8s %8s %10s %8s\n' design 'wall, s' 'CPU, s' MB 'Yosys, s' ratio
for name in case case-clocked case-function case-rom else-if memory memory-cleared memory-image; do
  [[ $name =~ ${ONLY:-.} ]] || continue
  generate "$name" >top.sv
  compare "$name" top.sv
done
if (($# > 0)); then compare "$(basename "${1%.*}")" "$@"; fi
