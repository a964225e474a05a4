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
	has "$(as_user operf "$spin" 0.5 2>&1)" 'user mode only'
	has_known_ratio
}

# A stand-in for sudo, which is setuid in the guest only, and for the build, which is done.
test_quickstart_gets_a_user_past_level_3_and_changes_nothing() {
	set_level 3
	mkdir -p bin checkout/scripts
	cp "$top/scripts/quickstart" checkout/scripts
	printf '#!/bin/sh\necho %s\n' "$tools" >checkout/scripts/build
	ln -s /bin/true checkout/scripts/install-packages
	install -m 4755 /usr/bin/setpriv bin/root
	printf '#!/bin/sh\nshift; exec %s --reuid 0 "$@"\n' "$PWD/bin/root" >bin/sudo
	chmod +x bin/sudo checkout/scripts/build
	output=$(PATH=$PWD/bin:$PATH as_user checkout/scripts/quickstart \
		sh -c "grep -E '^(Uid|CapEff)' /proc/self/status; $spin 0.5")
	matches "$output" $'Uid:\t65534\t65534.*CapEff:\t0{16}'
	has "$output" 'the hot line'
	[[ $(stat -c %u oprofile_data) == 65534 && $(</proc/sys/kernel/perf_event_paranoid) == 3 ]]
}
