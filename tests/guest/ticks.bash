# shellcheck shell=bash disable=SC2154
# What expects a tick of the timer for each millisecond of work. For the x86 guest with --icount:
# on the host's clock, the guest can miss most ticks while its other CPU is busy.

test_androids_options_work_and_wipe_nothing() {
	local before samples=0
	for first in --quick --timer --event=CPU_CYCLES; do
		opcontrol $first
		opcontrol --start
		"$spin" 0.3
		opcontrol --stop
		before=$samples samples=$(opreport -l spin | total_samples)
		between 250 $((samples - before)) 430
	done
	opcontrol --setup
	opcontrol --shutdown
	(($(opreport -l spin | total_samples) == samples))
	between 700 "$samples" 1300
}
