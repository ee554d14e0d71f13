#!/usr/bin/env bash
# The host's side of scripts/test-kernel, once everything is installed and built. It works in build/kernel.
#
# The guest's second serial port is QEMU's standard output. On it, "@board NAME" names the board under test, "@plug
# [FAULT...]" and "@unplug" start and end its emulator, "@passed TITLE" and "@failed TITLE" are results, and "@done"
# shows that the guest got to the end.
#
# usage: tests/kernel/run.sh [--fault FAULT]... [BOARD...]
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=${root%/tests/kernel}
work=$root/build/kernel guest=$root/tests/kernel/guest
# The longest that the guest may say nothing. It allows a run of hilt less.
silence_limit=700

fail() {
  printf 'scripts/test-kernel: error: %s\n  hint: %s\n' "$1" "$2" >&2
  exit 2
}

faults=() boards=()
while (($# > 0)); do
  if [[ $1 == --fault && $# -gt 1 ]]; then
    faults+=("$2") && shift
  elif [[ $1 == -* ]]; then
    fail "cannot use the argument '$1'" "usage: scripts/test-kernel [--fault FAULT]... [BOARD...]"
  elif [[ -f $1 ]]; then
    boards+=("$(realpath -- "$1")")
  else
    boards+=("$1")
  fi
  shift
done
if ((${#boards[@]} == 0)); then boards=(icebreaker "$root/examples/boards/ft232h-fifo.toml" glasgow); fi

# A build's key in the cache holds its tools' paths, so both sides must find the same ones.
HILT_CACHE=$(realpath -m -- "${HILT_CACHE:-$work/cache}")
export HILT_CACHE HILT_DATA=$work/data PATH=/usr/bin:/usr/sbin
mkdir -p "$work" "$HILT_CACHE"
# A socket's path must be short, so it is named from here.
cd "$work"
exec {lock}>lock
flock --nonblock "$lock" || fail "another run is using $work" "wait for it to end"
rm -rf results initramfs usb.socket
mkdir results

# No child outlives this script, even if that is killed.
bound=(setpriv --pdeathsig TERM)
child='' emulator=''
# usage: stop [PROCESS]
stop() {
  [[ -n $1 ]] || return 0
  kill "$1" 2>/dev/null || true
  wait "$1" 2>/dev/null || true
}
trap 'stop "$emulator"; stop "$child"' EXIT

# usage: folder_of BOARD
folder_of() { echo "$work/results/$(basename "$1" .toml)"; }

# The guest's cache is read-only, so it compiles nothing. The emulator needs each image's Verilated model too.
fill_cache() {
  local board=$1 run status log
  "$root/build/bin/hilt" virtual-board --board "$board" "${faults[@]/#/--fault=}" -- true || exit
  mkdir -p "$(folder_of "$board")/host"
  for run in selftest:0 interlock:0 interlock_bug:1 short:0; do
    log=$(folder_of "$board")/host/${run%:*}.log status=0
    "${bound[@]}" timeout --kill-after 10 1800 "$root/build/bin/hilt" virtual-board --board "$board" -- \
      "$guest/runs.sh" "${run%:*}" "$board" "${log%.log}" >"$log" 2>&1 &
    child=$!
    wait "$child" || status=$?
    child=
    ((status == ${run#*:})) || fail "on the host, '${run%:*}' on $board ended with status $status" "read $log"
  done
}

shares=()
# usage: share FOLDER ro|rw
share() {
  local tag=share${#shares[@]} host=readonly=on mount=ro,cache=loose
  if [[ $2 == rw ]]; then host=readonly=off mount=cache=mmap; fi
  shares+=(-virtfs "local,path=${1//,/,,},mount_tag=$tag,security_model=none,multidevs=remap,$host")
  echo "$tag $mount $1" >>initramfs/shares
}

make_initramfs() {
  local board folder
  cp -R debian/root initramfs
  cp "$guest/init.sh" initramfs/init
  for folder in /usr /etc/alternatives "$root" "$(realpath "$root/.env")" "$HILT_CACHE"; do share "$folder" ro; done
  for board in "${boards[@]}"; do
    if [[ $board == /* && $board != "$root"/* ]]; then share "${board%/*}" ro; fi
  done
  share "$work/results" rw
  {
    printf 'export HOME=/tmp PATH=%q HILT_CACHE=%q\n' "$PATH" "$HILT_CACHE"
    for board in "${boards[@]}"; do
      printf 'echo @board %q\n' "$board"
      printf '%q ' "$guest/checks.sh" "$board" "$(folder_of "$board")" "${faults[@]}"
      printf '|| echo @failed the checks run to their end\n'
    done
    echo "echo @done"
  } >initramfs/command
  (cd initramfs && find . | ./busybox cpio -o -H newc -R 0:0 2>/dev/null) >initramfs.cpio
}

start_guest() {
  exec {from_guest}< <(exec "${bound[@]}" qemu-system-x86_64 -accel tcg -m 2G -nodefaults -no-user-config -no-reboot \
    -display none -nic none -kernel debian/vmlinuz -initrd initramfs.cpio \
    -append "console=ttyS0 panic=-1 mitigations=off tsc=reliable" \
    -serial file:results/console.log -serial stdio "${shares[@]}" -device qemu-xhci \
    -chardev socket,id=usb,path=usb.socket,server=on,wait=off -device usb-redir,chardev=usb </dev/null)
  child=$!
}

passed=0 failed=0
# Returns 0 if the guest got to its end.
follow_guest() {
  local word rest words board status=1
  while read -r -t "$silence_limit" -u "$from_guest" word rest; do
    case $word in
      @board) board=$rest && printf '\n== %s\n' "${board#"$root"/}" ;;
      @unplug) stop "$emulator" && emulator= ;;
      @plug)
        read -ra words <<<"$rest"
        "${bound[@]}" "$root/build/tests/kernel/usbredir_board" usb.socket "$board" 0 "${words[@]}" \
          2>>"$(folder_of "$board")/emulator.log" &
        emulator=$!
        ;;
      @passed) passed=$((passed + 1)) && printf '%4d s  ok      %s\n' "$SECONDS" "$rest" ;;
      @failed) failed=$((failed + 1)) && printf '%4d s  FAILED  %s\n' "$SECONDS" "$rest" ;;
      @done) status=0 ;;
      *) printf '%16s%s\n' '' "$word $rest" ;;
    esac
  done
  return "$status"
}

for board in "${boards[@]}"; do
  echo "Building and running the tests for ${board#"$root"/} on the host"
  fill_cache "$board"
done
[[ -d debian ]] || "$root/tests/kernel/fetch.sh" debian
make_initramfs
echo "Starting the guest, after $SECONDS s"
start_guest
if ! follow_guest; then
  failed=$((failed + 1))
  echo "FAILED: the guest stopped, or said nothing for $silence_limit s. Its console ends:"
  tail -n 20 results/console.log || true
fi
printf '\nThe logs and reports are in %s.\n%d passed, %d failed\n' "$work/results" "$passed" "$failed"
((failed == 0 && passed > 0))
