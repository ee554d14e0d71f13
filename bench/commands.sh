#!/usr/bin/env bash
# Times every command and library call on a small and a large input, in processor seconds with warm caches.
# "growth" is the large input's time for a unit of work over the small one's: above 1, time grows faster than the job.
# "to other" is the large input's time over that of the build in OTHER. Run `scripts/build bench` first.
#
# usage: [BIN=FOLDER] [OTHER=FOLDER] bench/commands.sh [CASE...]    each FOLDER has hilt and hilt-bench-calls
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
bin=$(realpath "${BIN:-$root/build/bin}")
other=${OTHER:+$(realpath "$OTHER")}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$root"/bench/commands/queue{.sv,_model.cpp} "$root"/examples/relations/checksum.* .
queue=(queue.sv --model queue_model.cpp)

# vectors TESTS STEPS [KEY]: random tests of the queue.
vectors() {
  awk -v tests="$1" -v steps="$2" -v key="${3:-}" 'function r(n) { return int(rand() * n) } BEGIN {
    srand(1); print "test,rst_n,push,pop,key,data"
    for (i = 0; i < tests * steps; i++)
      printf "t%d,%d,%d,%d,%s,0x%07x%07x\n", i / steps, (i % steps > 0), r(2), r(2), key ? key : r(8), r(2^28), r(2^28)
  }' >tests.csv
}

# waveform STEPS: the inputs of one such test.
waveform() {
  awk -v steps="$1" 'function r() { return int(rand() * 2) } BEGIN {
    srand(1); print "$timescale 1ns $end $scope module queue $end"
    n = split("clk 1 rst_n 1 push 1 pop 1 key 3 data 64 head 64 level 8 found 8", port)
    for (i = 1; i < n; i += 2) print "$var wire", port[i + 1], port[i], port[i], "$end"
    print "$upscope $end $enddefinitions $end"
    for (i = 0; i < steps; i++)
      printf "#%d\n0clk\n%drst_n\n%dpush\n%dpop\nb%d%d key\nb1%d%d data\n#%d\n1clk\n", 2 * i, (i > 0), r(), r(), r(), r(), r(), r(), 2 * i + 1
  }' >test.vcd
}

# automaton STATES: a random Mealy machine, in which `a` goes round all the states.
automaton() {
  awk -v n="$1" 'BEGIN {
    srand(1); print "digraph machine { __start0 -> s0;"
    for (i = 0; i < 3 * n; i++)
      printf "s%d -> s%d [label=\"%c / o%d\"];\n", i / 3, i % 3 ? rand() * n : (i / 3 + 1) % n, 97 + i % 3, rand() * 4
    print "}"
  }' >machine.dot
}

# waivers DEPTH: one for each slot.
waivers() {
  for ((i = 0; i < $1; i++)); do
    printf '[[waiver]]\ninstance = "queue.slot[%d]"\ndecision = "gives"\nconditions = ["gives"]\n' "$i"
    printf 'category = "test-shortcoming"\nreason = "To be timed."\nauthor = "hilt"\n'
  done >waivers.toml
}

hilt() { "$build/hilt" "$@"; }
results() { vectors "$1" 20 && hilt run "${queue[@]}" --vectors tests.csv --out "$2"; }

# prepare CASE SIZE: writes the inputs, and sets `command`.
prepare() {
  local run=(run "${queue[@]}" --vectors tests.csv) board=(--board icebreaker)
  case $1 in
    mcdc) command=(mcdc queue.sv -G "DEPTH=$2") ;;
    run-long) vectors 1 "$2" && command=("${run[@]}") ;;
    run-short) vectors "$2" 5 && command=("${run[@]}") ;;
    run-unknown) vectors 1 "$2" 0b1x0 && command=(run queue.sv --vectors tests.csv) ;;
    run-observable) vectors "$2" 20 && command=("${run[@]}" --criterion observable) ;;
    systemc) vectors 1 "$2" && command=("${run[@]}" --target systemc) ;;
    board) vectors 1 "$2" && command=(virtual-board "${board[@]}" -- "$build/hilt" "${run[@]}" --target board "${board[@]}") ;;
    classes)
      command=(classes "${queue[@]}" --proposition 'push: push' --proposition 'pop: pop')
      command+=(--length "$(awk -v n="$2" 'BEGIN { printf "%.0f", log(n) / log(4) }')")
      ;;
    measure) waveform "$2" && command=(measure "${queue[@]}" --vcd test.vcd) ;;
    mutate) vectors "$2" 20 && command=(mutate "${run[@]:1}" --power-up zero) ;;
    explain) vectors "$2" 20 && command=(explain "${run[@]:1}") ;;
    influence) vectors "$2" 20 && command=(explain "${run[@]:1}" --influence) ;;
    relations) command=(relations checksum.mrdsl checksum.sv --cases "$2") ;;
    conform) automaton "$2" && command=(conform machine.dot machine.dot) ;;
    merge) results "$2" first && results $(($2 / 2)) second && command=(merge first second) ;;
    check) results "$2" first && command=(check first) ;;
    waive) waivers "$2" && command=(waive queue.sv -G "DEPTH=$2" --waivers waivers.toml) ;;
    emit) automaton "$2" && command=(emit machine.dot -o machine.v) ;;
    init) command=(init queue.sv -G "DEPTH=$2" --project made/hilt.toml) ;;
    assess | doctor) command=("$1") ;;
  esac
}

# seconds BUILD CASE SIZE: the time of a second run, since the first fills the caches.
seconds() {
  local build=$1 command TIMEFORMAT='%U %S'
  prepare "$2" "$3" >log 2>&1 || { cat log >&2 && exit 1; }
  for _ in cold warm; do
    rm -rf hilt-out made && mkdir made
    { time hilt "${command[@]}" >log 2>&1; } 2>took || { cat log >&2 && exit 1; }
  done
  awk '{ print $1 + $2 }' took
}

# row NAME SMALL LARGE SMALL_SECONDS LARGE_SECONDS [OTHER_SECONDS]
row() {
  awk '{ printf "%-16s %7d %7.3f %8d %7.3f %7.2f %8s\n", $1, $2, $4, $3, $5, $5 / $3 / ($4 / $2), $6 ? sprintf("%.2f", $5 / $6) : "-" }' <<<"$*"
}

printf '%-16s %7s %7s %8s %7s %7s %8s\n' case small seconds large seconds growth 'to other'
while read -r -u 3 name small large _; do
  [[ $# == 0 || " $* " == *" $name "* ]] || continue
  if [[ $name == library ]]; then
    "$bin/hilt-bench-calls" "$small" >first.txt
    "$bin/hilt-bench-calls" "$large" >second.txt
    if [[ $other ]]; then "$other/hilt-bench-calls" "$large"; fi >third.txt
    paste first.txt second.txt third.txt | while read -r call first _ second _ third; do
      row "$call" "$small" "$large" "$first" "$second" "$third"
    done
  else
    first=$(seconds "$bin" "$name" "$small")
    second=$(seconds "$bin" "$name" "$large")
    third=${other:+$(seconds "$other" "$name" "$large")}
    row "$name" "$small" "$large" "$first" "$second" "$third"
  fi
done 3<<'CASES'
mcdc           4     32     slots
run-long       30000 300000 steps
run-short      3000  30000  tests
run-unknown    10000 100000 steps
run-observable 200   2000   tests
classes        256   262144 sequences
measure        20000 200000 steps
mutate         200   2000   tests
explain        20    200    tests
influence      200   2000   tests
relations      500   5000   cases
conform        30    300    states
merge          500   5000   tests
check          500   5000   tests
waive          10    100    waivers
emit           400   4000   states
init           20    200    slots
doctor         1     1
assess         1     1
systemc        10000 100000 steps
board          200   2000   steps
library        4000  40000  steps
CASES
