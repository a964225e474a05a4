# shellcheck shell=bash disable=SC2154
# opcontrol and oprofiled, on the whole machine.

total() {
	opreport "$@" | total_samples
}

test_the_classic_sequence_gives_the_known_ratio_and_kernel_names() {
	opcontrol --init
	has "$(opcontrol --start)" $'Daemon started.\nProfiler running.'
	has "$(opcontrol --status)" "Daemon running: pid $(</var/lib/oprofile/lock)"
	"$spin" 1
	dd if=/dev/urandom of=/dev/null bs=1M count=30
	[[ $(opcontrol --stop) == 'Stopping profiling.' ]]
	has_known_ratio
	has "$(opcontrol --status)" 'Daemon paused'
	matches "$(opreport -l -t 1)" 'kallsyms +chacha'
	has "$(opcontrol --shutdown)" 'Killing daemon.'
	[[ ! -e /var/lib/oprofile/lock && $(</var/lib/oprofile/complete_dump) == 1 ]]
	has "$(</var/lib/oprofile/abi)" 'sizeof_struct_opd_header 72'
	has "$(</var/lib/oprofile/samples/oprofiled.log)" "Nr. samples: $(total)"
}

test_kernel_names_need_nothing_from_the_boot_that_recorded_them() {
	start_recording operf --system-wide
	dd if=/dev/urandom of=/dev/null bs=1M count=30
	kill -INT $!
	wait $!
	before=$(opreport -l)
	has "$before" chacha
	[[ $(unshare -m sh -c 'mount --bind /dev/null /proc/kallsyms && opreport -l') == "$before" ]]
	refuses 'use sudo' as_user opreport
}

test_a_process_that_was_running_is_named_and_threads_stay_apart() {
	"$spin" 100 threads 2 &
	opcontrol --start --separate=thread,kernel --event=CPU_CYCLES:1500000 --no-vmlinux
	sleep 1.5
	opcontrol --dump
	has_known_ratio "tgid:$!" -m tid
	has "$(opreport -m all)" no-vmlinux
}

test_nothing_is_counted_while_paused_and_the_image_filter_holds() {
	cp "$spin" other
	opcontrol --start-daemon --image="$spin" --verbose=sfile
	"$spin" 0.2
	opcontrol --dump
	refuses 'the session is empty' opreport
	opcontrol --start
	./other 0.2
	"$spin" 0.5
	opcontrol --stop
	[[ $(opreport -n -x | awk '{ print $3 }') == spin ]]
	before=$(total)
	kill -USR1 "$(</var/lib/oprofile/lock)"
	"$spin" 0.2
	as_user opcontrol --dump
	[[ $(total) == "$before" ]]
	has "$(</var/lib/oprofile/samples/oprofiled.log)" "first sample in $spin"
}

test_save_and_reset_part_the_samples_of_a_running_daemon() {
	for name in one two three; do
		cp "$spin" $name
	done
	opcontrol --start --session-dir="$PWD/a long name, with = and #"
	dir=(--session-dir "$PWD/a long name, with = and #")
	./one 1
	[[ $(opcontrol --save=first) == 'Signalling daemon... done' ]]
	./two 0.2
	opcontrol --reset
	./three 1
	opcontrol --dump
	rm one three
	has_known_ratio "${dir[@]}" session:first one
	has_known_ratio "${dir[@]}" three
	lacks "$(opreport "${dir[@]}" session:first,current)" ' two'
	lacks "$(opreport "${dir[@]}")" ' one'
}

test_settings_wait_for_the_daemon_to_end() {
	opcontrol --start-daemon
	has "$(opcontrol --separate=cpu 2>&1)" 'after opcontrol --shutdown'
	has "$(opcontrol --status)" 'Separate options: none'
	opcontrol --shutdown
	has "$(opcontrol --status)" 'Separate options: cpu'
	opcontrol --start
	taskset -c 1 "$spin" 1
	opcontrol --stop
	has_known_ratio cpu:1
}

test_racing_starts_give_one_daemon_and_a_killed_one_is_replaced() {
	for i in 1 2 3; do
		opcontrol --start >"out$i" &
	done
	wait
	[[ $(cat out? | grep -c 'Daemon started') == 1 && $(cat out? | grep -c 'Profiler running') == 3 ]]
	[[ $(pgrep -x oprofiled) == "$(</var/lib/oprofile/lock)" ]]
	"$spin" 0.5
	opcontrol --dump
	before=$(total spin)
	kill -KILL "$(</var/lib/oprofile/lock)"
	eventually test ! -e "/proc/$(</var/lib/oprofile/lock)/exe"
	has "$(opcontrol --start 2>&1)" 'stale lock'
	opcontrol --dump
	between "$before" "$(total spin)" "$before"
}

test_oprofiled_takes_its_classic_arguments_and_signals() {
	has "$(oprofiled --session-dir=. --no-vmlinux --separate-lib=1 --events=TIMER:0:0:500000:0:1:1,)" \
		"Using log file $PWD/samples/oprofiled.log"
	refuses 'another operf or oprofiled' oprofiled --session-dir=. --events=
	opcontrol --start --session-dir=.
	"$spin" 0.5
	mv samples/current samples/moved
	kill -HUP "$(<lock)"
	eventually test -e samples/current/manifest
	has_known_ratio --session-dir=. session:moved count:500000
	kill -TERM "$(<lock)"
	eventually test ! -e lock
}

test_a_full_disk_costs_no_sample_once_there_is_room() {
	mkdir disk
	mount -t tmpfs -o size=2m tmpfs disk
	opcontrol --start --session-dir=disk
	"$spin" 0.5
	opcontrol --dump
	cat /dev/zero >disk/filler || true
	"$spin" 0.5
	has "$(opcontrol --dump 2>&1)" 'No space left'
	has_known_ratio --session-dir=disk
	stored=$(total --session-dir=disk spin)
	rm disk/filler
	opcontrol --shutdown
	# By the daemon's own count, since a busy host costs the guest timer ticks.
	has "$(<disk/samples/oprofiled.log)" "Nr. samples: $(total --session-dir=disk)"$'\n'
	between $((stored * 4 / 3)) "$(total --session-dir=disk spin)" 1600
}

test_a_cpu_that_comes_online_is_sampled_and_its_programs_are_named() {
	echo 0 >/sys/devices/system/cpu/cpu1/online
	opcontrol --start
	for online in 1 0 1; do
		echo $online >/sys/devices/system/cpu/cpu1/online
	done
	opcontrol --dump
	taskset -c 1 "$spin" 1
	opcontrol --stop
	has_known_ratio
}
