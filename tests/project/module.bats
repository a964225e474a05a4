#!/usr/bin/env bats
# Building the driver. No test here loads it.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

needs_kernel() {
	kernel=$("$top/scripts/guest/fetch-kernel" amd64 "$1") || skip "cannot get the headers of Linux $1"
	release=$(<"$kernel/release")
}

@test "make module builds on both kernels, without test hooks" {
	for series in 6.1 6.12; do
		needs_kernel $series
		mkdir $series
		(cd $series && "$top/configure" --with-kernel="$kernel/build" && make -j2 module) >log 2>&1 ||
			fail "$(tail log)"
		lacks "$(<log)" 'warning:'
		has "$(/sbin/modinfo -F vermagic $series/module-build/oprofile.ko)" "$release"
		[[ $(/sbin/modinfo -F parm $series/module-build/oprofile.ko | cut -d: -f1) == timer ]]
	done
}

@test "DKMS builds what make install-dkms installs" {
	needs_kernel 6.1
	make -C "$OP_BUILD" install-dkms DESTDIR="$PWD"
	mkdir dkms
	version=$(cd usr/src && echo oprofile-*)
	for action in add build; do
		/usr/sbin/dkms $action "${version/-//}" -k "$release" --kernelsourcedir "$kernel/build" \
			--sourcetree "$PWD/usr/src" --dkmstree "$PWD/dkms" --directive sign_file=/nonexistent
	done
	[[ -n $(find dkms -name 'oprofile.ko*') ]]
}

@test "the driver is clean under sparse" {
	needs_kernel 6.1
	cp "$top"/kernel/{Kbuild,*.[ch]} .
	make -j2 -C "$kernel/build/" M="$PWD" CONFIG_DEBUG_INFO_BTF_MODULES= C=1 W=1 modules >log 2>&1
	has "$(<log)" CHECK
	lacks "$(grep -E "^$PWD/.*(warning|error):" log)" :
}
