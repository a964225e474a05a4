# Everything that depends on the guest's architecture.
# shellcheck shell=bash disable=SC2034

arch=amd64
arch_qemu=(qemu-system-x86_64 -accel 'tcg,thread=multi' -M pc -cpu qemu64)
arch_virtio_bus=pci
arch_busybox=/bin/busybox

# The generic flavour, because the cloud one has no 9p.
declare -A arch_meta_packages=(
	[6.1]=linux-image-amd64
	[6.12]=linux-image-6.12-amd64
)

# The emulated TSC is the host's, and calibrating it on a busy host can make the
# guest's clock several times too fast. BogoMIPS is twice the TSC's rate in MHz
# and, unlike "cpu MHz", does not follow frequency scaling.
arch_kernel_args() {
	printf 'console=ttyS0 tsc=reliable'
	awk '$1 == "bogomips" { printf " tsc_early_khz=%d", $3 * 500; exit }' /proc/cpuinfo
}

# read_integer FILE OFFSET SIZE
read_integer() {
	od -An --endian=little -j "$2" -N "$3" -t "u$3" "$1"
}

# Prints the ELF kernel inside a bzImage, which QEMU can boot through PVH.
arch_extract_vmlinux() {
	local image=$1 start length decompress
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
