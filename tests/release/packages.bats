#!/usr/bin/env bats
# What a release is made of: the tarball, the Debian packages, and builds of other kinds.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

clone() {
	git clone -q "file://$top" source || skip 'needs a git checkout'
}

# usage: in_source COMMAND-LINE
in_source() {
	(cd source && bash -ec "$1") >log 2>&1 || fail "$(tail -n 30 log)"
}

# usage: does_the_main_job BIN-DIRECTORY
does_the_main_job() {
	rm -rf source
	PATH=$1:/usr/bin:/bin
	record -g "$spin" 0.3
	has_known_ratio
	has "$(opannotate --source)" 'the hot line'
	has "$(opannotate --assembly -i heavy)" '<heavy>'
}

@test "make distcheck passes, and the tarball builds with clang and no optional library" {
	clone
	in_source './autogen.sh; ./configure; make -j2 distcheck DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-O0; mv ./*.tar.xz ..'
	rm -rf source
	mkdir source
	tar -C source --strip-components 1 -xf ./*.tar.xz
	in_source "./configure CC=clang --prefix='$PWD/some/where' --without-pfm --without-lzma --without-debuginfod; make -j2 install"
	matches "$(<log)" 'does without:.*libpfm4-dev.*liblzma-dev.*libdebuginfod-dev'
	lacks "$(<log)" warning:
	does_the_main_job "$PWD/some/where/bin"
}

@test "the Debian packages pass lintian and do the main job, and the guest loads what DKMS builds" {
	clone
	in_source 'DEB_BUILD_OPTIONS="parallel=2 noautodbgsym" dpkg-buildpackage --no-sign'
	lintian --fail-on error ./*.changes
	for package in ./*.deb; do
		dpkg-deb -x "$package" root
	done
	for file in usr/share/{man/man1/operf.1.gz,bash-completion/completions/opreport,oprofile-ng/events/arm.events} \
		lib/systemd/system/oprofile-timeline.service; do
		[[ -e root/$file ]] || fail "$file is missing"
	done

	kernel=$("$top/scripts/guest/fetch-kernel" amd64 6.1)
	mkdir dkms
	for action in add build; do
		/usr/sbin/dkms $action "oprofile/$(basename root/usr/src/* | cut -d - -f 2)" -k "$(<"$kernel/release")" \
			--kernelsourcedir "$kernel/build" --sourcetree "$PWD/root/usr/src" --dkmstree "$PWD/dkms" \
			--directive sign_file=/nonexistent
	done
	output=$("$top/scripts/vm" --tools root/usr/bin -- sh -ec "insmod $(find "$PWD/dkms" -name 'oprofile.ko*' | head -n 1)
		opcontrol --start --source=driver; $spin 1; opcontrol --stop; opreport -l spin")
	is_three_to_one "$(samples_of heavy <<<"$output")" "$(samples_of light <<<"$output")"
	does_the_main_job "$PWD/root/usr/bin"
}
