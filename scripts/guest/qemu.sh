# Starts and stops QEMU. Uses arch.sh and the settings of scripts/vm.
# shellcheck shell=bash disable=SC2154

qemu_pid=

# usage: add_share TAG DIRECTORY [OPTIONS]
add_share() {
	qemu+=(
		-fsdev "local,id=$1,path=${2//,/,,},security_model=none,multidevs=remap${3:+,$3}"
		-device "virtio-9p-$arch_virtio_bus,fsdev=$1,mount_tag=$1"
	)
}

# usage: add_port NUMBER NAME
# A file, because what QEMU cannot write to a full pipe is lost when the guest ends.
add_port() {
	: >"$run/$2"
	qemu+=(
		-chardev "file,id=port$1,path=${run//,/,,}/$2"
		-device "virtserialport,chardev=port$1,nr=$1"
	)
}

# An oops becomes a panic, since a kernel that limps on tends to hang. A panic
# reboots at once, and a reboot ends QEMU.
make_qemu_command() {
	qemu=(
		"${arch_qemu[@]}" -smp "$cpus" -m 1024
		-nodefaults -no-user-config -display none -nic none -no-reboot
		-chardev "file,id=console,path=${run//,/,,}/console" -serial chardev:console
		-kernel "$kernel/$image" -initrd "$run/initrd"
		-append "$(arch_kernel_args) loglevel=5 oops=panic panic=-1 cryptomgr.notests$append"
		-device "virtio-serial-$arch_virtio_bus,max_ports=3"
	)
	if [[ -n $icount ]]; then
		qemu+=(-accel tcg -icount 'shift=4,sleep=off')
	else
		qemu+=(-accel "tcg,thread=$arch_tcg_threads")
	fi
	add_port 1 stdout
	add_port 2 stderr
	add_share root / readonly=on
	[[ -z $foreign_root ]] || add_share foreign "$foreign_root" readonly=on
	add_share result "$run/result"
	[[ -z $out ]] || add_share out "$out"
}

# usage: relay NAME
# If the reader leaves, the run ends at its next output, as any command would.
# Without cat, tail would end it at once.
relay() {
	tail -c +1 -f -s 0.05 --pid "$qemu_pid" "$run/$1" | cat || kill -PIPE $$ 2>/dev/null
}

# Returns QEMU's status, or 124 after the time-out.
run_qemu() {
	local status=0 deadline=$((SECONDS + timeout))
	make_qemu_command
	if [[ $arch == armhf ]]; then
		arch_write_device_tree "$run/dtb" "$cpus" "${qemu[@]}" &>"$run/qemu.log" || return 1
		qemu+=(-dtb "$run/dtb")
	fi
	# In the background, so that a signal is handled at once. The death signal
	# covers SIGKILL, which no trap sees.
	setpriv --pdeathsig TERM timeout --foreground --kill-after 2 "$timeout" "${qemu[@]}" \
		&>"$run/qemu.log" &
	qemu_pid=$!
	relay stdout &
	relay stderr >&2 &
	wait "$qemu_pid" || status=$?
	qemu_pid=
	((status == 0 || SECONDS < deadline)) || status=124
	wait
	return "$status"
}

stop_qemu() {
	if [[ -n $qemu_pid ]] && kill "$qemu_pid" 2>/dev/null; then
		wait "$qemu_pid" || true
	fi
}
