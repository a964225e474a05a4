# shellcheck shell=bash disable=SC2154
# Kernel names under KASLR, with a vmlinux that is made from the running kernel's symbols.

# Linked where a kernel is before KASLR moves it. Its names have a mark, to tell where they came from.
make_vmlinux() {
	local address name stext id
	while read -r address _ name; do
		[[ $name != _stext ]] || stext=0x$address
		[[ $name == _?text ]] || name=made_$name
		printf '.org %d\n.globl %s\n%s:\n' $((0x$address - stext)) "$name" "$name"
	done < <(grep -E -A 1 --no-group-separator ' (_stext|chacha_permute|_etext)$' /proc/kallsyms |
		sed '/ _etext$/q' | sed -n '/ _stext$/,$p') >vmlinux.s
	id=$(od -An -v -t x1 /sys/kernel/notes | tr -d ' \n' | grep -oP '040000001400000003000000474e5500\K.{40}')
	as -o vmlinux.o vmlinux.s
	ld -o vmlinux -e _stext -Ttext=0xffffffff81000000 --build-id="0x$id" vmlinux.o
}

test_names_come_from_the_vmlinux_under_kaslr() {
	make_vmlinux
	etext=$(nm vmlinux | awk '$3 == "_etext" { print $1 }')
	opcontrol --start --vmlinux=vmlinux --kernel-range="ffffffff81000000,$etext"
	dd if=/dev/urandom of=/dev/null bs=1M count=30
	opcontrol --stop
	address=$(nm vmlinux | awk '$3 == "made_chacha_permute" { print $1 }')
	matches "$(opreport -l -w -t 5 ./vmlinux)" "$address +[0-9]+ +[0-9.]+ +made_chacha_permute"
}
