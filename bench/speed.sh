#!/usr/bin/env bash
# Times the running of tests, each figure beside its baseline. docs/reference/figures.md says what they include.
#
# usage: bench/speed.sh [PART...]    of first, blocks, classes, run, memory, cocotb, library, steps and instances, or all
#
# Run scripts/build first. It needs GNU time and two cores. cocotb is installed into $HILT_COCOTB, or build/cocotb.
set -euo pipefail
shopt -s inherit_errexit
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
own=$root/bench/speed
ram=$root/tests/cases/ram.v
hilt=${HILT:-$root/build/bin/hilt}
cocotb=${HILT_COCOTB:-$root/build/cocotb}
"$root/scripts/build" hilt-bench-library >&2
compiler=$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' "$root/build/CMakeCache.txt")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export HILT_CACHE=$work/cache PATH=$root/.env/bin:$PATH
# Verilator's makefiles get hilt's compiler, and no cache.
export MAKEFLAGS="CXX=$compiler LINK=$compiler AR=ar OBJCACHE="
one_core=(taskset -c "$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)")
on_ram=(--project "$own/hilt.toml" --out out --quiet)

# usage: best_of RUNS COMMAND...
# Prints the shortest wall time in seconds, or with $PROCESSOR_TIME set, the shortest processor time. The last run's
# output is left in `log`, and its peak memory in kB in `memory`.
best_of() {
  local runs=$1 TIMEFORMAT='%R %U %S'
  shift
  for (( ; runs > 0; --runs)); do
    { time /usr/bin/time -o memory -f %M "$@" >log 2>&1; } 2>&1 || { cat log >&2 && exit 1; }
  done | awk -v processor="${PROCESSOR_TIME:-}" '
    { seconds = processor ? $2 + $3 : $1 } NR == 1 || seconds < best { best = seconds } END { print best }'
}

# usage: row TITLE UNIT VALUE BASELINE TARGET
# The value and the baseline are expressions of awk.
row() {
  awk -v title="$1" -v unit="$2" -v target="$5" "BEGIN { value = $3; baseline = $4"'
    printf "| %s | %.3g %s | %.3g %s | %.3g | %s |\n", title, value, unit, baseline, unit, value / baseline, target }'
}

# usage: random_rows COUNT
# One test for the RAM. It reads and writes in half of the steps, and erases in one of a thousand.
random_rows() {
  awk -v count="$1" 'function below(limit) { return int(rand() * limit) } BEGIN {
    srand(1)
    print "rst,r,w,e,addr,value,dflt\n1,0,0,0,0,0,0"
    while (--count) print "0," below(2) "," below(2) "," (below(1000) == 0) "," below(256) "," below(256) "," below(256)
  }'
}

build_loop() {
  [[ -x loop/Vram ]] || best_of 1 verilator --cc --exe --build -j 2 -O3 --x-assign fast --x-initial fast --no-assert \
    -MAKEFLAGS 'OPT_FAST=-O2 OPT_GLOBAL=-O2' --Mdir loop "$ram" "$own/ram_loop.cpp" >/dev/null
}

first() {
  local plain parallel empty new again
  plain=$(best_of 1 verilator --binary --Mdir plain "$ram")
  parallel=$(best_of 1 verilator --binary -j 2 --Mdir parallel "$ram")
  local run=("$hilt" run --model "$own/ram_model.cpp" --vectors few.csv --jobs 2 --out out --quiet)
  empty=$(HILT_CACHE=$work/first best_of 1 "${run[@]}" "$ram")
  sed 's/module ram/module other/' "$ram" >other.v
  new=$(HILT_CACHE=$work/first best_of 1 "${run[@]}" other.v)
  find first -mindepth 2 -maxdepth 2 -type d | sort >built
  again=$(HILT_CACHE=$work/first best_of 3 "${run[@]}" other.v)
  find first -mindepth 2 -maxdepth 2 -type d | sort | comm -13 built - >rebuilt
  row "First run, empty cache; \`verilator --binary\`" s "$empty" "$plain" "at most 1.5"
  row "The same; \`verilator --binary -j 2\`" s "$empty" "$parallel" ""
  row "First run of a second design; \`verilator --binary\`" s "$new" "$plain" "at most 1.5"
  row "A repeat, with $(wc -l <rebuilt) builds; \`verilator --binary\`" s "$again" "$plain" "no builds"
  [[ -d cache ]] || mv first cache
}

blocks() {
  local name design
  for name in ranking checksum; do
    design=$own/$name.sv
    row "First \`hilt mcdc\` on \`$name.sv\`; \`verilator --binary -j 2\`" s \
      "$(best_of 1 "$hilt" mcdc "$design" --jobs 2 --out out --quiet)" \
      "$(best_of 1 verilator --binary -j 2 -Wno-fatal --Mdir "$name" "$design")" ""
  done
}

classes() {
  local loop both one two steps
  build_loop
  best_of 1 "$hilt" classes "${on_ram[@]}" --length 1 --write-all >/dev/null
  # The opening, and the step after it in each sequence.
  grep -E '^c[0-9]+,' out/vectors.csv | awk -F, '!opened++ || ($4 == 0 && !seen[$1]++)' | {
    head -n 1 few.csv
    while IFS=, read -ra cells; do printf '%d,%d,%d,%d,%d,%d,%d\n' "${cells[@]:3:7}"; done
  } >classes.csv
  loop=$(best_of 2 "${one_core[@]}" loop/Vram classes.csv 6)
  steps=$(<log)
  one=$(best_of 2 "${one_core[@]}" "$hilt" classes "${on_ram[@]}" --length 6 --jobs 1)
  grep -q "\"steps\": *$steps\b" out/report.json || { echo "the loop ran other steps than hilt" >&2 && exit 1; }
  two=$(best_of 2 "$hilt" classes "${on_ram[@]}" --length 6 --jobs 2)
  printf '6\n6\n' >lengths
  both=$(best_of 1 xargs -a lengths -P 2 -n 1 loop/Vram classes.csv)
  classes_rate="$steps / $one / 1e6"
  row "\`hilt classes\`, one core; the loop" M/s "$classes_rate" "$steps / $loop / 1e6" "at least 0.9"
  row "\`hilt classes --jobs 2\`; one core" M/s "$steps / $two / 1e6" "$classes_rate" "at least 1.7"
  row "Two loops at once; one" M/s "2 * $steps / $both / 1e6" "$steps / $loop / 1e6" ""
  row "All the sequences; a tenth of them" s "$one" \
    "$(best_of 2 "${one_core[@]}" "$hilt" classes "${on_ram[@]}" --length 6 --jobs 1 --shard 1/10)" "at most 12"
}

run() {
  local loop one tenth
  build_loop
  random_rows 5000000 >many.csv
  head -n 500001 many.csv >some.csv
  loop=$(best_of 3 "${one_core[@]}" loop/Vram many.csv)
  tenth=$(best_of 2 "${one_core[@]}" "$hilt" run "${on_ram[@]}" --vectors some.csv --jobs 1)
  one=$(best_of 2 "${one_core[@]}" "$hilt" run "${on_ram[@]}" --vectors many.csv --jobs 1)
  run_rate="5 / $one"
  row "\`hilt run\` on 5,000,000 rows, one core; the loop" M/s "$run_rate" "5 / $loop" "at least 0.5"
  row "The same; 500,000 rows" s "$one" "$tenth" "at most 12"
  row "\`hilt run --jobs 2\`; one core" M/s "5 / $(best_of 2 "$hilt" run "${on_ram[@]}" --vectors many.csv --jobs 2)" \
    "$run_rate" "at least 1.7"
}

memory() {
  local -A peaks
  local count what
  # usage: peak_of WHAT WORD...
  peak_of() {
    best_of 1 "$hilt" "${@:2}" >/dev/null
    peaks[$1$count]=$(<memory)
  }
  # A build would set the peak.
  printf 'rst,run\n1,0\n' >plain.csv
  best_of 1 "$hilt" run "$own/timer.sv" --vectors plain.csv --out plain --quiet >/dev/null
  best_of 1 "$hilt" check plain >/dev/null
  for count in 500000 5000000; do
    random_rows "$count" >ram.csv
    cut -d, -f1,2 ram.csv | sed '1s/.*/rst,run/' >plain.csv
    sed '1s/$/,requirement/; 1!s/$/,"R1, \xc3\xa9"/' plain.csv >quoted.csv
    peak_of run run "$own/timer.sv" --vectors plain.csv --out plain --quiet
    peak_of "run, with quotes" run "$own/timer.sv" --vectors quoted.csv --out quoted --quiet
    peak_of "run, with a model" run "${on_ram[@]}" --vectors ram.csv
    peak_of merge merge plain quoted --out merged --quiet
    peak_of check check merged
  done
  for what in run "run, with quotes" "run, with a model" merge check; do
    row "Peak memory of $what, on 5,000,000 rows; on 500,000" MB "${peaks[${what}5000000]} / 1e3" \
      "${peaks[${what}500000]} / 1e3" flat
  done
}

cocotb() {
  local installer rate
  if [[ ! -x $cocotb/bin/cocotb-config ]]; then
    installer=$(command -v micromamba mamba conda | head -n 1) || true
    [[ -n $installer ]] || { echo "bench/speed.sh: error: cocotb needs micromamba, mamba or conda" >&2 && exit 2; }
    "$installer" create --yes --quiet --prefix "$cocotb" --override-channels --channel conda-forge cocotb=2 >&2
  fi
  random_rows 100000 >cocotb.csv
  MAKEFLAGS+=" OPT_FAST=-O2 OPT_GLOBAL=-O2" PYTHONDONTWRITEBYTECODE=1 \
    best_of 1 "$cocotb/bin/python" "$own/ram_cocotb.py" "$ram" cocotb.csv >/dev/null
  rate="$(tail -n 1 log) / 1e6"
  [[ -z $classes_rate ]] || row "\`hilt classes\`, one core; cocotb" M/s "$classes_rate" "$rate" "at least 100"
  [[ -z $run_rate ]] || row "\`hilt run\`, one core; cocotb" M/s "$run_rate" "$rate" "at least 100"
}

library() {
  local plain judged measured
  random_rows 2000000 >library.csv
  best_of 1 "${one_core[@]}" "$root/build/bin/hilt-bench-library" "$own/hilt.toml" library.csv >/dev/null
  read -r plain judged measured < <(tail -n 1 log)
  row "The library's \`measure\`; its \`run\`" M/s "$measured / 1e6" "$plain / 1e6" "at least 0.5"
  row "The same; its \`run\` and \`judge\`" M/s "$measured / 1e6" "$judged / 1e6" ""
}

steps() {
  local -A seconds memory
  local count command
  for count in 1 4000000 40000000; do
    printf 'repeat,rst,run\n1,1,0\n%d,0,1\n' "$count" >held.csv
    for command in run check; do
      local words=(check out)
      [[ $command == check ]] || words=(run "$own/timer.sv" --vectors held.csv --out out --quiet)
      seconds[$command$count]=$(best_of 1 "${one_core[@]}" "$hilt" "${words[@]}")
      memory[$command$count]=$(<memory)
    done
  done
  for command in run check; do
    row "\`hilt $command\` on a hold of 40,000,000 steps; of 4,000,000" s "${seconds[${command}40000000]}" \
      "${seconds[${command}4000000]}" "at most 12"
    row "The same, peak memory" MB "${memory[${command}40000000]} / 1e3" "${memory[${command}4000000]} / 1e3" flat
  done
}

instances() {
  local -A first again
  local count
  for count in 10 100; do
    local words=("$hilt" mcdc "$root"/bench/lane{,s}.sv -G "N=$count" --timeout 600 --jobs 2 --out out --quiet)
    first[$count]=$(best_of 1 "${words[@]}")
    cp out/vectors.csv suite.csv
    again[$count]=$(best_of 1 "$hilt" run "$root"/bench/lane{,s}.sv -G "N=$count" --vectors suite.csv --out out --quiet)
  done
  row "First \`hilt mcdc\` on 100 instances; on 10" s "${first[100]}" "${first[10]}" "at most 12"
  row "\`hilt run\` on those suites" s "${again[100]}" "${again[10]}" "at most 12"
}

parts=(first blocks classes run memory cocotb library steps instances)
for part in "$@"; do
  [[ " ${parts[*]} " == *" $part "* ]] || { echo "bench/speed.sh: error: there is no part '$part'" >&2 && exit 2; }
done
classes_rate='' run_rate=''
random_rows 100 >few.csv
printf '| what; its baseline | figure | baseline | ratio | target |\n| --- | --- | --- | --- | --- |\n'
for part in "${parts[@]}"; do
  (($# == 0)) || [[ " $* " == *" $part "* ]] || continue
  [[ $part == first ]] || best_of 1 "$hilt" run "${on_ram[@]}" --vectors few.csv >/dev/null
  "$part"
done
