#!/usr/bin/env bats
# Building, installing and the manual.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

copy_source() {
	mkdir source
	tar -C "$top" --exclude-vcs --exclude ./build --exclude ./oprofile_data -c . | tar -C source -x
}

@test "a build in the tree installs under DESTDIR, and runs from there" {
	needs_perf_events
	copy_source
	(cd source && ./autogen.sh && ./configure --prefix=/opt/p --with-session-dir=/data/oprofile CFLAGS=-O0 &&
		make -j2 && make install DESTDIR="$PWD/../root") >log 2>&1 || fail "$(tail log)"
	lacks "$(<source/Makefile)" $'\nam__append_1 = -Werror'
	cp -a root uninstalled
	make -C source uninstall DESTDIR="$PWD/uninstalled" >log
	[[ -z $(find uninstalled ! -type d -o -name oprofile-ng) ]]
	(cd root/opt/p/share/doc/oprofile-ng && grep -ohP '\]\(\K(?!https?:)[^)#]+' ./*.md | xargs ls >/dev/null)
	rm -r source
	[[ -e root/opt/p/share/bash-completion/completions/operf && -e root/opt/p/share/oprofile-ng/events/arm.events ]]
	PATH=$PWD/root/opt/p/bin:$PATH
	has "$(opcontrol --help)" /data/oprofile
	has "$(<root/opt/p/share/man/man1/opcontrol.1)" /data/oprofile
	record "$spin" 0.3
	has_known_ratio spin
}

@test "configure names a missing library and its package" {
	run ! "$top/configure" ac_cv_header_popt_h=no
	has "$output" 'missing: libpopt'
	has "$output" 'apt-get install libpopt-dev'
}

@test "quickstart shows the example's hot function and line" {
	needs_perf_events
	run -0 "$top/scripts/quickstart"
	matches "$output" '[0-9.]{7} .*remember'
	matches "$output" '[0-9.]{7} :.*seen\[i\] == word'
	run -3 "$top/scripts/quickstart" sh -c "$spin 0.3; exit 3"
	has "$output" 'the hot line'
}

@test "quickstart uses ptrace where perf_events is refused" {
	run -0 "$OP_BUILD/tests/tools/no_perf" "$top/scripts/quickstart" "$spin" 0.3
	has "$output" '--source=ptrace'
	has "$output" 'the hot line'
}
