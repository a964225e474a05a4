# Everything that depends on the guest's architecture, which is $arch.
# shellcheck shell=bash disable=SC2034,SC2154

# The generic flavours, because the cloud ones have no 9p.
arch_flavour=${arch/armhf/armmp}
declare -A arch_meta_packages=(
	[6.1]=linux-image-$arch_flavour
	[6.12]=linux-image-6.12-$arch_flavour
)

case $arch in
amd64)
	# QEMU 7.2's cmpxchg16b can leave an earlier operand in the flags register, if an interrupt
	# came just before it. The kernel's allocator then traps or hangs; it can do without.
	arch_qemu=(qemu-system-x86_64 -M pc -cpu 'qemu64,-cx16')
	# With a thread for each CPU, QEMU 7.2 can run stale code after the kernel has patched
	# itself, and the guest dies of an int3 or hangs.
	arch_tcg_threads=single
	arch_virtio_bus=pci
	arch_virtio_module=virtio_pci
	arch_packages=guest
	arch_cross_prefix=
	;;
arm64)
	arch_qemu=(qemu-system-aarch64 -M virt -cpu cortex-a57)
	arch_tcg_threads=multi
	arch_virtio_bus=device
	arch_virtio_module=virtio_mmio
	arch_packages='guest guest-arm cross-arm64'
	arch_cross_prefix=aarch64-linux-gnu-
	;;
armhf)
	arch_qemu=(qemu-system-arm -M 'virt,highmem=off' -cpu cortex-a15)
	arch_tcg_threads=multi
	arch_virtio_bus=device
	arch_virtio_module=virtio_mmio
	arch_packages='guest guest-arm cross-armhf'
	arch_cross_prefix=arm-linux-gnueabihf-
	;;
esac

arch_kernel_args() {
	if [[ $arch == arm* ]]; then
		# Or the kernel finds the emulated counters' interrupt too slow, and cuts the rate.
		echo 'console=ttyAMA0 sysctl.kernel.perf_cpu_time_max_percent=0'
		return
	fi
	printf 'console=ttyS0 tsc=reliable'
	if [[ -n ${icount-} ]]; then
		# The TSC then counts the guest's nanoseconds.
		printf ' tsc_early_khz=1000000'
		return
	fi
	# The emulated TSC is the host's, and calibrating it on a busy host can make the
	# guest's clock several times too fast. BogoMIPS is twice the TSC's rate in MHz
	# and, unlike "cpu MHz", does not follow frequency scaling.
	awk '$1 == "bogomips" { printf " tsc_early_khz=%d", $3 * 500; exit }' /proc/cpuinfo
}

# usage: arch_write_device_tree FILE CPUS QEMU-COMMAND...
# QEMU emulates the Cortex-A15's counters, but leaves them out of its device tree.
arch_write_device_tree() {
	# Private interrupt 7, level-triggered, of each CPU.
	"${@:3}" -M "dumpdtb=${1//,/,,}" &&
		fdtput -pts "$1" /pmu compatible arm,cortex-a15-pmu &&
		fdtput -tu "$1" /pmu interrupts 1 7 $((((1 << $2) - 1) << 8 | 4))
}

# read_integer FILE OFFSET SIZE
read_integer() {
	od -An --endian=little -j "$2" -N "$3" -t "u$3" "$1"
}

# Prints the ELF kernel inside a bzImage, which QEMU can boot through PVH. An ARM kernel is
# booted as it is.
arch_extract_vmlinux() {
	local image=$1 start length decompress
	[[ $arch == amd64 ]] || { cat "$image" && return; }
	# setup_sects, payload_offset and payload_length of the x86 boot protocol.
	# The payload's last word is its uncompressed size.
	start=$((($(read_integer "$image" 0x1f1 1) + 1) * 512 + $(read_integer "$image" 0x248 4)))
	length=$(($(read_integer "$image" 0x24c 4) - 4))
	case $(($(read_integer "$image" "$start" 1))) in
	$((0xfd))) decompress=xz ;;
	$((0x28))) decompress=zstd ;;
	*)
		echo "$image: neither xz nor zstd" >&2
		return 1
		;;
	esac
	dd if="$image" bs=1M iflag=skip_bytes,count_bytes skip="$start" count="$length" status=none |
		"$decompress" -dc
}
