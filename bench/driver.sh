# shellcheck shell=bash
# In the guest: prints by how many instructions each sample lengthens a loop. The one CPU also runs
# the reader, so its work is included: perf record's, or that of a cat of the driver's buffer.
set -eu

loop=("${PATH%%:*}/tests/tools/counted_loop" 100000000)
period=1000003 # cycles, which are the guest's nanoseconds
ns_per_instruction=16
plain=$("${loop[@]}")

# usage: report NAME ELAPSED
report() {
	echo "$1 $((($2 - plain) * period / $2 / ns_per_instruction))"
}

through_driver() {
	echo "$1" >/dev/oprofile/backtrace_depth
	{
		cat <&7 >/dev/null &
		sleep 1
		echo 1 >/dev/oprofile/enable
		"${loop[@]}"
		kill $!
		wait
	} 7</dev/oprofile/buffer
}

through_perf() {
	perf record -o perf.data -q -a -B -N --no-bpf-event -e cycles -c $period "$@" -- "${loop[@]}"
}

mount -t oprofilefs nodev /dev/oprofile
echo 0x11 >/dev/oprofile/0/event
echo $period >/dev/oprofile/0/count
echo 1 | tee /dev/oprofile/0/{enabled,kernel,user} >/dev/null
report driver "$(through_driver 0)"
report driver-g "$(through_driver 127)"
report perf "$(through_perf)"
report perf-g "$(through_perf -g)"
