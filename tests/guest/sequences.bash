# shellcheck shell=bash disable=SC2154
# Command sequences from users' scripts, unchanged, and the choice between the sources.

DIR=/var/lib/oprofile

make_test_program() {
	cp "$spin" test
}

test_a_desktop() {
	make_test_program
	modprobe oprofile timer=1
	opcontrol --no-vmlinux
	opcontrol --separate=kernel
	opcontrol --init
	opcontrol --reset
	opcontrol --start
	./test
	opcontrol --dump
	opcontrol --stop
	opcontrol --shutdown
	opcontrol --deinit
	has "$(opreport)" $'Profiling through timer interrupt\n'
	has_known_ratio ./test
	# Not by its share of the program, which includes whatever the kernel did for it.
	source=$(opannotate --source ./test)
	is_three_to_one "$(awk '/the hot line/ { print $1 }' <<<"$source")" "$(awk '/the cool line/ { print $1 }' <<<"$source")"
	has "$(opreport -V stats 2>&1)" 'through driver'
	(($(<$DIR/samples/current/stats/cpu0/sample_received) > 0))
	[[ ! -d /sys/module/oprofile ]]
}

test_a_board_per_thread() {
	make_test_program
	opcontrol --setup --event=CPU_CYCLES:1500000 --separate=thread
	has "$(opcontrol --status)" 'Event 0: CPU_CYCLES:1500000:0:1:1'
	opcontrol --start
	"$PWD/test" &
	wait $!
	opcontrol --stop
	has "$(opcontrol --status)" 'Source: driver'
	report=$(opreport --session-dir $DIR -m all)
	has "$report" ' test'
	if [[ $HOSTTYPE == aarch64 ]]; then
		has "$report" 'Counted CPU_CYCLES events'
	else
		has "$report" 'in place of CPU_CYCLES:1500000'
	fi
	has_known_ratio --session-dir $DIR "tgid:$!"
}

helloworld_has_samples() {
	opcontrol --dump && [[ -d "$DIR/samples/current/{kern}/helloworld" ]]
}

# Init code is named only if it is still there once kallsyms has been read, which takes seconds here.
load_helloworld() {
	local status=0
	insmod "$VM_MODULES/helloworld.ko" linger=1 &
	eventually helloworld_has_samples || status=$?
	echo 0 >/sys/module/helloworld/parameters/linger
	wait $!
	return $status
}

# usage: profile_helloworld VMLINUX
profile_helloworld() {
	local stext etext
	stext=$(awk '$3 == "_stext" { print $1; exit }' /proc/kallsyms)
	etext=$(awk '$3 == "_etext" { print $1; exit }' /proc/kallsyms)
	mount -t oprofilefs nodev /dev/oprofile
	echo 16 >/dev/oprofile/backtrace_depth
	opcontrol --shutdown
	opcontrol --reset
	opcontrol --setup
	opcontrol --vmlinux="$1" --callgraph=16 --kernel-range="0x$stext,0x$etext" --event=CPU_CYCLES:10000::1:0
	opcontrol --start 2>notices
	load_helloworld
	echo 1000 >/sys/module/helloworld/parameters/burn
	opcontrol --stop
	rmmod helloworld
}

test_a_driver_that_is_loaded_later() {
	profile_helloworld /bin/true
	has "$(<notices)" 'not the vmlinux of the running kernel'
	ln -s "$VM_MODULES/helloworld.ko" /helloworld
	opreport image:/helloworld --session-dir=$DIR -g -d -l --output-file report.txt
	rm /helloworld
	[[ -d "$DIR/samples/current/{kern}/helloworld" ]]
	report=$(<report.txt)
	is_three_to_one "$(awk '$NF == "heavy" { print $2 }' report.txt)" "$(awk '$NF == "light" { print $2 }' report.txt)"
	matches "$report" ' (hello_init|init_module)'
	for name in heavy:hot light:cool; do
		line=$(grep -n "the ${name#*:} line" "$top/tests/modules/helloworld.c")
		has "$(sed -n "/ ${name%:*}$/,/^[^ ]/p" report.txt)" "helloworld.c:${line%%:*}"
	done
	# On arm64 the kernel passes over the caller of a function that has no frame.
	matches "$(opreport -c lib-image:/helloworld)" $'(hello_burn|param_attr_store)\n[0-9][^\n]* heavy\n'
	[[ $(opreport image:/helloworld -g -d -l -p "$VM_MODULES") == "$report" ]]
}

test_where_the_driver_cannot_load_one_line_says_so() {
	mkdir -p /etc/modprobe.d
	echo 'install oprofile /bin/false' >/etc/modprobe.d/no-oprofile.conf
	notice=$(opcontrol --init 2>&1)
	refuses 'cannot load the driver' opcontrol --start --source=driver
	opcontrol --start-daemon --source=auto
	rm /etc/modprobe.d/no-oprofile.conf
	has "$notice" 'using perf_events'
	lacks "$notice" $'\n'
	has "$(opcontrol --status)" 'Source: perf_events'
}

test_a_script_can_switch_and_dump_through_the_files() {
	opcontrol --start-daemon
	echo 1 >/dev/oprofile/enable
	"$spin" 1
	has "$(opcontrol --status)" 'Daemon running'
	echo 0 >/dev/oprofile/enable
	rm -f $DIR/complete_dump
	echo 1 >/dev/oprofile/dump
	eventually test -e $DIR/complete_dump
	has_known_ratio
	has "$(opcontrol --status)" 'Daemon paused'
}

test_both_sources_give_the_same_profile_of_one_run() {
	opcontrol --start --source=driver --separate=kernel --event=TIMER:1000003
	start_recording operf --system-wide -e TIMER:1100009
	"$spin" 1
	kill -INT $!
	wait $!
	opcontrol --stop
	has_known_ratio --session-dir=$DIR
	has_known_ratio --session-dir=oprofile_data
	theirs=$(opreport --session-dir=oprofile_data -x | samples_of spin)
	between "$((theirs * 11 * 8 / 100))" "$(opreport --session-dir=$DIR -x | samples_of spin)" "$((theirs * 11 * 12 / 100))"
}

test_a_refused_size_does_not_stay_and_a_user_falls_back_to_perf_events() {
	has "$(opcontrol --start --source=driver --buffer-size=50000000 2>&1 || true)" 'too much memory'
	[[ $(</dev/oprofile/buffer_size) == 131072 ]]
	echo 1000 >/dev/oprofile/buffer_watershed
	opcontrol --start --buffer-size=200000
	[[ $(cat /dev/oprofile/buffer_{size,watershed} | xargs) == '200000 1000' ]]
	opcontrol --shutdown
	echo 0 >/proc/sys/kernel/perf_event_paranoid
	start_recording as_user operf --source=auto --system-wide
	has "$(<record.log)" 'no permission to use the driver at /dev/oprofile; using perf_events'
}

test_stacks_join_their_kernel_and_user_halves_through_both_sources() {
	for source in driver perf; do
		# Emulated, the daemon may be busy for longer than one of the program's phases lasts.
		opcontrol --start --source=$source --callgraph=200 --event=TIMER:2000003 \
			--buffer-size=8000000 --buffer-watershed=7500000
		"$tools/tests/tools/chains" all 0.25
		opcontrol --shutdown
		has_known_chains "$(opstack --format=folded chains)"
		matches "$(opstack --format=folded chains)" ';main;in_kernel;[^ ]*read;[^ ]*;vfs_read;'
		has "$(opreport -c chains)" 'leaf [self]'
		opcontrol --reset
	done
}
