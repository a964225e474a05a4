# shellcheck shell=bash disable=SC2154
# What each paranoid level lets a user do, and what the tools then say.

set_level() {
	echo "$1" >/proc/sys/kernel/perf_event_paranoid
}

test_each_paranoid_level_is_explained() {
	set_level 3
	refuses 'perf_event_paranoid is 3; run as root' as_user operf true
	set_level 2
	refuses 'profile the whole system' as_user operf --system-wide
	refuses "another user's" as_user operf --pid 1
	has "$(as_user operf "$spin" 1 2>&1)" 'user mode only'
	has_known_ratio
	set_level 1
	lacks "$(as_user operf "$spin" 0.1 2>&1)" 'user mode only'
	set_level -1
	as_user timeout --preserve-status -s INT 3 operf --system-wide
	set_level 2
}

# With a stand-in for the build, which is done.
test_quickstart_gets_a_user_past_level_3_and_changes_nothing() {
	set_level 3
	mkdir -p checkout/scripts
	cp "$top/scripts/quickstart" checkout/scripts
	printf '#!/bin/sh\necho %s\n' "$tools" >checkout/scripts/build
	ln -s /bin/true checkout/scripts/install-packages
	chmod +x checkout/scripts/build
	output=$(as_user checkout/scripts/quickstart \
		sh -c "grep -E '^(Uid|CapEff)' /proc/self/status; $spin 0.5")
	matches "$output" $'Uid:\t65534\t65534.*CapEff:\t0{16}'
	has "$output" 'the hot line'
	[[ $(stat -c %u oprofile_data) == 65534 && $(</proc/sys/kernel/perf_event_paranoid) == 3 ]]
}
