#!/usr/bin/env bats
# opcontrol's settings, and ophelp. All that starts a daemon is tested in the guest.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

@test "settings add up over calls, and --status and daemonrc show them" {
	needs_root
	opcontrol --setup --session-dir="$PWD/s" --event=CPU_CYCLES:1500000::0:1 -e TIMER:2000000
	opcontrol --separate=kernel,cpu --no-vmlinux --image /bin/sh --buffer-size=65536
	diff - <(opcontrol --status) <<-END
		Daemon not running
		Session-dir: $PWD/s
		Event 0: CPU_CYCLES:1500000:0:0:1
		Event 1: TIMER:2000000:0:1:1
		Separate options: library kernel cpu
		vmlinux file: none
		Image filter: /bin/sh
		Call-graph depth: 0
		Buffer size: 65536
		Source: auto
	END
	[[ $(cut -d= -f1 settings/daemonrc | xargs) == 'SESSION_DIR CHOSEN_EVENTS_0 CHOSEN_EVENTS_1 NR_CHOSEN SEPARATE_LIB SEPARATE_KERNEL SEPARATE_THREAD SEPARATE_CPU VMLINUX IMAGE_FILTER BUF_SIZE CPU_BUF_SIZE CALLGRAPH XENIMAGE' ]]
	opcontrol --event=default -p none -i all
	lacks "$(opcontrol --status)" Event
	has "$(opcontrol --status)" $'Separate options: none\nvmlinux file: none\nImage filter: none'
}

@test "a bad setting is refused, and nothing is saved" {
	needs_root
	opcontrol --session-dir="$PWD/s"
	before=$(<settings/daemonrc)
	refuses 'ophelp lists' opcontrol --separate=cpu --event=NO_SUCH:1000
	refuses 'given twice' opcontrol -e TIMER:100000 -e TIMER:100000
	refuses 'cannot separate by' opcontrol --separate=colour
	refuses '--vmlinux absent' opcontrol --vmlinux=absent
	refuses 'START,END' opcontrol --kernel-range=12
	refuses 'must be below' opcontrol --buffer-size=100 --buffer-watershed=100
	refuses 'two actions' opcontrol --stop --dump
	refuses 'takes no settings' opcontrol --stop --separate=cpu
	refuses 'not supported' opcontrol --xen=/boot/xen
	[[ $(<settings/daemonrc) == "$before" ]]
}

@test "a misspelt key in daemonrc is named" {
	mkdir settings
	echo CALGRAPH=5 >settings/daemonrc
	has "$(opcontrol --status 2>&1)" '"CALGRAPH=5" of'
}

@test "with no daemon, --dump fails and --stop, --shutdown and --setup do not" {
	needs_root
	opcontrol --session-dir="$PWD/s"
	refuses 'no daemon' opcontrol --dump
	[[ $(opcontrol --stop 2>&1) == 'Daemon not running' ]]
	opcontrol --shutdown
	opcontrol --setup
	has "$(opcontrol 2>&1 >/dev/null)" Usage
}

@test "--save and --reset work without a daemon" {
	needs_root
	record "$spin" 0.2
	opcontrol --session-dir=oprofile_data
	opcontrol --save=kept
	has "$(opcontrol --save=again 2>&1)" 'nothing to save'
	record "$spin" 0.05
	refuses 'already exists' opcontrol --save=kept
	refuses 'plain name' opcontrol --save=../out
	opcontrol --reset
	refuses 'choose from kept' opreport
	has_known_ratio session:kept
}

@test "a lock that names a live process which is no daemon is stale" {
	needs_root
	start sleep 100
	opcontrol --session-dir=.
	echo "$pid" >lock
	has "$(opcontrol --shutdown 2>&1)" 'stale lock'
	kill -0 "$pid"
	[[ ! -e lock ]]
}

@test "other users are told to use sudo or operf" {
	go_public
	refuses 'use sudo' as_user ./opcontrol --start
	has "$(opcontrol --list-events)" PAGE_FAULTS
}

@test "every event that ophelp lists first can be sampled" {
	needs_perf_events
	mapfile -t events < <(ophelp | sed -n 's/: (counter: all)$//p' | head -n 12)
	((${#events[@]} >= 9))
	for event in "${events[@]}"; do
		operf -e "$event" true
	done
}

@test "ophelp answers questions about events" {
	matches "$(ophelp -d)" '^(TIMER|CPU_CYCLES):[0-9]+:0:1:1$'
	[[ $(ophelp -e TIMER:1000000 page-faults:1) == '0 1 ' ]]
	[[ $(ophelp PAGE_FAULTS) == 2 && $(ophelp -u PAGE_FAULTS:1) == 0 ]]
	has "$(ophelp)" "for CPU type \"$(ophelp -r)\""
	refuses 'event NO_SUCH' ophelp NO_SUCH
}
