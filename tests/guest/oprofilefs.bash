# shellcheck shell=bash disable=SC2154
# The driver by itself.

fs=/dev/oprofile
probe=$tools/tests/tools/buffer_probe

mount_driver() {
	mount -t oprofilefs nodev $fs
}

# usage: write_fails FILE TEXT ERROR
write_fails() {
	has "$({ echo "$2" >"$fs/$1"; } 2>&1)" "$3"
}

test_the_files_have_their_modes_and_defaults_in_timer_mode() {
	modprobe oprofile timer=1
	mount_driver
	cd $fs || return
	[[ $(stat -f -c %t .) == 6f70726f && $(od -An -c cpu_type | tr -d ' ') == timer ]]
	[[ $(stat -c %a . 0 enable dump buffer cpu_type stats/cpu0/sample_received | xargs) == '755 755 644 666 644 644 444' ]]
	[[ $(cat enable buffer_{size,watershed} cpu_buffer_size backtrace_depth pointer_size | xargs) == '0 131072 32768 8192 0 8' ]]
	[[ $(cat 0/{enabled,event,count,unit_mask,kernel,user} stats/{event_lost_overflow,sample_lost_no_mm,sample_lost_no_mapping,bt_lost_no_mapping} | xargs) == '0 0 0 0 0 0 0 0 0 0' ]]
	echo 0x10 >buffer_size
	echo 010 >0/event
	echo rubbish >cpu_buffer_size
	[[ $(cat buffer_size 0/event cpu_buffer_size | xargs) == '16 8 0' ]]
	cd /
	umount $fs
	mount_driver
	[[ $(<$fs/buffer_size) == 131072 ]]
}

test_bad_writes_get_their_errors() {
	mount_driver
	write_fails enable 1 'Invalid argument'
	write_fails 0/count 100 'Invalid argument'
	write_fails backtrace_depth 100000 'Invalid argument'
	write_fails cpu_type x 'Invalid argument'
	write_fails buffer_size "$(printf '%050d' 1)" 'Invalid argument'
	echo 131072 >$fs/buffer_watershed
	has "$(cat $fs/buffer 2>&1)" 'Invalid argument'
	echo 1 >$fs/buffer_watershed
	echo 134217728 >$fs/cpu_buffer_size
	has "$(cat $fs/buffer 2>&1)" 'Cannot allocate memory'
	echo 1 >$fs/cpu_buffer_size
	{
		echo 1 >$fs/enable
		echo 1 >$fs/enable
		write_fails buffer_size 5 'busy'
		has "$(rmmod oprofile 2>&1)" 'in use'
	} 7<$fs/buffer
	[[ $(<$fs/enable) == 0 ]]
}

test_nobody_unprivileged_reads_a_sample_or_changes_a_setting() {
	mount_driver
	has "$(as_user cat $fs/buffer 2>&1)" 'not permitted'
	has "$(as_user tee $fs/enable <<<1 2>&1)" 'Permission denied'
	has "$(setpriv --bounding-set -sys_admin tee $fs/buffer_size <<<1 2>&1)" 'not permitted'
	as_user tee $fs/dump <<<1
}

test_plain_read_gives_every_sample() {
	mount_driver
	"$probe" read
}

test_every_dropped_sample_is_counted() {
	mount_driver
	"$probe" overflow
}

test_stacks_have_frames_and_only_the_used_bytes() {
	mount_driver
	"$probe" stacks
}

test_a_hostile_mapping_does_no_harm() {
	mount_driver
	"$probe" hostile
}

test_garbage_open_close_enable_and_unload_at_once_do_no_harm() {
	mount_driver
	"$probe" chaos &
	eventually test "/proc/$!/cwd" -ef $fs
	umount --lazy $fs
	while kill -0 $! 2>/dev/null; do
		rmmod oprofile 2>/dev/null || true
	done
	wait $!
	modprobe -r oprofile
	mount_driver
	"$probe" read
}
