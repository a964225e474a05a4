# shellcheck shell=bash disable=SC2154
# What needs root and a machine of one's own: cgroups, kernel code that comes and goes, sysctls.

situations=$tools/tests/tools/situations
cgroups=/sys/fs/cgroup

# usage: in_cgroup NAME COMMAND...
in_cgroup() (
	mkdir -p "$cgroups/$1"
	echo "$BASHPID" >"$cgroups/$1/cgroup.procs"
	exec "${@:2}"
)

test_short_tasks_are_covered_at_a_period_far_longer_than_their_lives() {
	local command=(-e TIMER -F 20 "$situations" children 300 0.003)
	has "$(operf "${command[@]}" 2>&1)" 'record as root with --short-tasks'
	output=$(operf --short-tasks "${command[@]}" 2>&1)
	between 90 "$(grep -oP 'covering \K\d+' <<<"$output")" 100
	has "$(opreport -l)" heavy
	# shellcheck disable=SC2016 # for the inner shell
	operf --short-tasks sh -c 'cd "$0$(cut -d: -f3 /proc/self/cgroup)" && mkdir inner &&
		echo $$ >inner/cgroup.procs && { sleep 5 & }' $cgroups
	[[ -z $(find $cgroups -name 'operf.*') ]]
	refuses 'needs root' as_user operf -d mine --short-tasks true
}

test_cgroups_confine_separate_and_select() {
	cp "$spin" web
	cp "$spin" db
	in_cgroup pod/web true
	opcontrol --start --separate=cgroup --cgroup=/pod
	in_cgroup pod/web ./web 1
	in_cgroup pod/db ./db 0.2
	in_cgroup other "$spin" 0.2
	opcontrol --shutdown
	lacks "$(opreport)" spin
	matches "$(opreport --by cgroup)" '/pod/web .*/pod/db '
	lacks "$(opreport cgroup:/pod/db)" web
	has_known_ratio cgroup:pod
	refuses 'there is none' operf --cgroup /missing

	start_recording operf --cgroup $cgroups/pod/db
	in_cgroup pod/web ./web 0.2
	in_cgroup pod/db ./db 0.2
	kill -INT $!
	wait $!
	has "$(opreport)" db
	lacks "$(opreport)" web
}

test_a_profile_of_the_machine_is_private_unless_a_group_is_named() {
	opcontrol --start --group=65534 --session-dir="$PWD/data"
	"$spin" 0.4
	opcontrol --shutdown
	has "$(as_user opreport --session-dir data -l)" heavy
	refuses 'no permission' setpriv --reuid 1 --regid 1 --clear-groups opreport --session-dir data
}

test_a_program_on_an_overlay_without_a_build_id_is_named() {
	mkdir lower upper work merged
	objcopy --remove-section .note.gnu.build-id "$spin" lower/program
	mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work none merged
	operf merged/program 2
	umount merged
	has_known_ratio
}

test_with_hidden_kernel_addresses_the_kernel_is_one_row() {
	echo 2 >/proc/sys/kernel/kptr_restrict
	operf sh -c "$spin 1; dd if=/dev/urandom of=/dev/null bs=1M count=10"
	echo 0 >/proc/sys/kernel/kptr_restrict
	has_known_ratio
	matches "$(opreport -l 2>&1)" 'hides its addresses.*no-vmlinux'
}

test_modules_and_bpf_programs_that_take_turns_keep_their_own_samples() {
	opcontrol --start
	for name in helloworld goodbye; do
		insmod "$VM_MODULES/$name.ko"
		echo 700 >/sys/module/$name/parameters/burn
		# Reading the names takes a second under emulation.
		opcontrol --dump
		rmmod $name
	done
	"$situations" bpf first 2000 0.5
	"$situations" bpf second 2001 0.5
	opcontrol --shutdown
	has_known_ratio lib-image:helloworld
	has "$(opreport -l lib-image:goodbye)" other_heavy
	lacks "$(opreport -l lib-image:helloworld)" other_
	for name in first second; do
		between 100 "$(opreport -l | awk "/ bpf_prog_[0-9a-f]+_$name\$/ { print \$1 }")" 600
	done
	for packer in xz zstd; do
		mkdir $packer
		$packer -c "$VM_MODULES/helloworld.ko" >"$packer/helloworld.ko.${packer%d}"
		matches "$(opreport -l -g -p $packer lib-image:helloworld)" 'helloworld.c:[0-9]+ +heavy.*helloworld.c:[0-9]+ +light'
	done
}

test_the_kernels_rate_cap_is_respected_and_said() {
	local before cap=/proc/sys/kernel/perf_event_max_sample_rate
	before=$(<$cap)
	echo 500 >$cap
	by_rate=$(operf -e TIMER -F 5000 "$spin" 0.3 2>&1)
	by_count=$(operf -e TIMER:10 "$spin" 0.3 2>&1)
	echo "$before" >$cap
	has "$by_rate" 'perf_event_max_sample_rate allows; taking 500'
	has "$by_count" 'taking 500'
	has "$(opreport)" 2000000
}

test_ocount_counts_whole_cpus() {
	counts=$(ocount -s -c -b -e TIMER -i 500:1)
	between 400000000 "$(grep -oP '^1,TIMER,\K\d+' <<<"$counts")" 2000000000
	matches "$(ocount -C 0 -c -e cs -i 100:1)" $'the specified CPU\\(s\\):\n\tEvent +CPU +Count'
}
