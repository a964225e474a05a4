#!/usr/bin/env bats
# Tests scripts/vm itself. Boots are slow, so most tests examine what the one in
# setup_file left behind.

bats_require_minimum_version 1.5.0

# shellcheck disable=SC2016 # Nothing may expand these on the way.
arguments=('two words' '' "it's" '"$HOME" `id` \n' $'one\ntwo\n' '*' --help $'caf\xc3\xa9 \x81\xff')

# Runs in the guest. Each check that passes leaves a file with its name.
scenario() {
	local host=$1 check
	printf '%s\0' "${@:2}" >"$VM_OUT/arguments"
	for check in root tools hidden writable host_files mounts plain_paths namespaces modules; do
		(
			set -ex
			"guest_$check" "$host"
			: >"$VM_OUT/$check.ok"
		) 2>"$VM_OUT/$check.log"
	done
	echo 'scenario was here' >/dev/kmsg
	sleep 1000 &
	cat "$host/bulk"
	echo 'to stderr' >/dev/stderr
	return 42
}

guest_root() {
	((EUID == 0))
	[[ $(nproc) == 3 ]]
	[[ $(</proc/cmdline) == *' vm_test.a=1 vm_test.b=2' ]]
	[[ $(stat -f -c %T .) == tmpfs ]]
}

guest_tools() {
	[[ $(a-tool) == 'tool ran' ]]
}

guest_writable() {
	mkdir -p /root/.oprofile /var/lib/oprofile /vm-test-directory
	touch file {/tmp,/run,/dev/shm,/root/.oprofile,/var/lib/oprofile}/vm-test-file
	ln -s /tmp /vm-test-link
}

guest_host_files() {
	[[ $(<"$1/changed") == original ]]
	echo more >>"$1/changed"
	rm "$1/removed"
	touch "$1/added"
}

guest_mounts() {
	[[ -c /dev/pts/ptmx && -p /dev/fd/1 && -d /sys/kernel/debug/block ]]
	[[ -f /sys/fs/cgroup/cgroup.controllers ]]
}

guest_hidden() {
	[[ ! -e /root/.oprofile && ! -e /var/lib/oprofile ]]
}

guest_plain_paths() {
	grep -q ' /usr/bin/grep$' /proc/self/maps
}

guest_namespaces() {
	unshare --user --map-root-user true
}

guest_modules() {
	modprobe dummy
	[[ -d /sys/module/dummy ]]
}

# Copies its input, but lets the pipe stay full while the guest ends.
read_late() {
	dd bs=1 count=1 status=none
	sleep 3
	cat
}

setup_file() {
	export vm=$BATS_TEST_DIRNAME/../../scripts/vm
	export host=$BATS_FILE_TMPDIR/host tools="$BATS_FILE_TMPDIR/my tools"
	export out="$BATS_FILE_TMPDIR/out, it's" vm_status
	mkdir "$host" "$tools"
	echo original | tee "$host/changed" >"$host/removed"
	head -c 300000 /dev/urandom >"$host/bulk"
	printf '#!/bin/sh\necho tool ran\n' >"$tools/a-tool"
	chmod +x "$tools/a-tool"

	local functions
	mapfile -t functions < <(compgen -A function guest_)
	"$vm" --tools "$tools" --out "$out" --cpus 3 --append 'vm_test.a=1 vm_test.b=2' -- \
		bash -c "$(declare -f scenario "${functions[@]}"); scenario \"\$@\"" - "$host" "${arguments[@]}" \
		2>"$BATS_FILE_TMPDIR/stderr" | read_late >"$BATS_FILE_TMPDIR/stdout"
	vm_status=${PIPESTATUS[0]}
	[[ $vm_status == 42 ]] || cat "$BATS_FILE_TMPDIR/stderr"
	[[ -f $out/arguments ]]
}

teardown() {
	[[ -z ${vm_pid-} ]] || kill "$vm_pid" 2>/dev/null || true
}

passed() {
	cat "$out/$1.log"
	[[ -f $out/$1.ok ]]
}

run_vm() {
	run --separate-stderr "$vm" --tools "$tools" --out "$BATS_TEST_TMPDIR" "$@"
	errors=${stderr-}
	echo "status $status: $errors"
}

@test "arguments arrive exactly" {
	printf '%s\0' "${arguments[@]}" | cmp - "$out/arguments"
}

@test "the exit status is the command's, even if it leaves a process behind" {
	[[ $vm_status == 42 ]]
}

@test "stdout and stderr are separate and complete, even for a slow reader" {
	cmp "$host/bulk" "$BATS_FILE_TMPDIR/stdout"
	# A first run also reports its downloads.
	[[ $(tail -n 1 "$BATS_FILE_TMPDIR/stderr") == 'to stderr' ]]
}

@test "the command runs as root on tmpfs, with the given CPUs, kernel arguments and tools" {
	passed root
	passed tools
}

@test "the guest can write anywhere, and the host does not change" {
	passed writable
	passed host_files
	[[ $(<"$host/changed") == original && -f $host/removed && ! -e $host/added ]]
	[[ ! -e /tmp/vm-test-file && ! -e /vm-test-directory && ! -L /vm-test-link ]]
}

@test "the host's profiler state is hidden" {
	passed hidden
}

@test "the guest is an ordinary system: mounts, plain paths, user namespaces, modules" {
	passed mounts
	passed plain_paths
	passed namespaces
	passed modules
}

@test "dmesg is saved" {
	grep -q 'scenario was here' "$out/vm.dmesg"
}

@test "a kernel warning fails a command that succeeded" {
	run_vm -- sh -c 'echo 512 >/proc/sys/kernel/tainted'
	[[ $status == 123 && $errors == *'reported a warning'* ]]
}

@test "a crash is reported with the console's tail" {
	run_vm -- sh -c 'echo c >/proc/sysrq-trigger'
	[[ $status == 122 && $errors == *'guest crashed'*'Kernel panic'* ]]
}

@test "a time-out is reported" {
	run_vm --timeout 1 -- sleep 1000
	[[ $status == 124 && $errors == *'timed out after 1 s'* ]]
}

@test "output is live, and an interrupt leaves nothing behind" {
	local line
	cd "$BATS_TEST_TMPDIR"
	mkdir tmp
	mkfifo pipe
	# A shell starts its background commands with SIGINT ignored.
	TMPDIR=$PWD/tmp env --default-signal=INT "$vm" --tools "$tools" -- \
		sh -c 'echo ready; sleep 1000' >pipe 3>&- &
	vm_pid=$!
	read -r -t 120 line <pipe
	[[ $line == ready ]]
	pgrep -f "qemu-system.*$PWD/tmp"

	kill -INT "$vm_pid"
	wait "$vm_pid" || line=$?
	vm_pid=
	[[ $line == 130 && -z $(ls tmp) ]]
	run -1 pgrep -f "qemu-system.*$PWD/tmp"
}

@test "--help succeeds, and bad usage is refused in one line" {
	run -0 "$vm" --help
	[[ $output == usage:* ]]
	local words
	for words in '' '--' '--out' '--bogus true' '--kernel 2.6 true' '--cpus 0 true' \
		'--timeout=soon true' '--tools /dev/null true'; do
		# shellcheck disable=SC2086
		run -125 "$vm" $words
		[[ $output == 'scripts/vm: '*'try --help' && $output != *$'\n'* ]]
	done
}
