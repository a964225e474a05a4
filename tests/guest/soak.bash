# shellcheck shell=bash disable=SC2154
# Load, start, stop and unload, under load, with hotplug and NMIs. Boot with slab debugging.

toggle_cpu() {
	echo 0 >/sys/devices/system/cpu/cpu1/online
	echo 1 >/sys/devices/system/cpu/cpu1/online
}

# usage: round NUMBER. Every other one has the released module; every fifth, a daemon to kill.
round() {
	local module=oprofile reader
	if (($1 % 2)) && [[ -f $VM_MODULES/oprofile_nmi.ko ]]; then
		module=oprofile_nmi
		insmod "$VM_MODULES/$module.ko"
	fi
	mount -t oprofilefs nodev /dev/oprofile
	if (($1 % 5)); then
		echo 64 >/dev/oprofile/backtrace_depth
		echo 8192 >/dev/oprofile/user_stack_size
		exec 7</dev/oprofile/buffer
		cat <&7 >/dev/null &
		reader=$!
		exec 7<&-
		echo 1 >/dev/oprofile/enable
	else
		opcontrol --start --callgraph=64 --event=TIMER --event=PAGE_FAULTS:100
		reader=$(</var/lib/oprofile/lock)
	fi
	if [[ $module == oprofile_nmi ]]; then
		echo 200 >/sys/module/$module/parameters/inject &
		toggle_cpu
		wait $!
		echo 20 >/sys/module/$module/parameters/inject
		(($(</sys/module/$module/parameters/taken) > 0))
	else
		toggle_cpu
	fi
	(($1 % 3)) || echo 0 >/dev/oprofile/enable
	kill -KILL "$reader" 2>/dev/null || true
	eventually umount /dev/oprofile
	eventually rmmod $module
}

test_rounds_leave_no_warning_and_no_leak() {
	local rounds=10 number
	[[ -z $OP_FULL ]] || rounds=200
	grep -q slub_debug /proc/cmdline
	"$spin" 100000 &
	while :; do /bin/true; done &
	for ((number = 0; number < rounds; number++)); do
		round $number
	done
	echo 1 | tee /sys/kernel/slab/kmalloc-*/validate >/dev/null
	# What an unloaded module allocated is listed by a bare address.
	lacks "$(cat /sys/kernel/debug/slab/kmalloc-*/alloc_traces | grep -E '^ *[0-9]+ 0x' || true)" 0x
	lacks "$(grep -E 'pages=.* user' /proc/vmallocinfo || true)" user
	lacks "$(dmesg | grep -E 'BUG|WARNING|Oops|NMI received' || true)" ' '
	between 12288 "$(</proc/sys/kernel/tainted)" 12288
}
