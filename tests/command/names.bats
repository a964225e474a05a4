#!/usr/bin/env bats
# From an address to its name: where symbols and lines are found, and that no wrong one is.
# shellcheck disable=SC2119

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

build_id() {
	readelf -n "$1" | awk '/Build ID/ { print $3 }'
}

# usage: with_library [FLAG...]. Builds ./program, whose work is in ./libburn.so.
with_library() {
	gcc -O2 -g -shared -fPIC -o libburn.so "$programs/burn.c" "$@"
	gcc -O2 -pthread -o program "$programs/spin.c" -L. -lburn -Wl,-rpath,"$PWD"
}

write_inlined() {
	cat >"$1.c" <<-END
		#include "inlined.h"
		int main(void) { return hot(100000000) == $2; }
	END
	cat >inlined.h <<-'END'
		struct padding { long a, b, c, d, e, f, g, h; } shared_padding;
		static inline __attribute__((always_inline)) unsigned inner(unsigned x, long n)
		{ while (n--) __asm__ volatile("" : "=r"(x) : "0"(x * x + 1)); return x; }
		__attribute__((noipa)) unsigned hot(long n) { return inner(3, n); }
	END
}

@test "static PIE, one segment for code and data, and libraries from lld and mold" {
	for flag in -static-pie -Wl,-z,noseparate-code; do
		build_spin program $flag
		record sh -c './program 0.1; ./program 0.1'
		has_known_ratio
		[[ $(opreport -l -m lib | grep -c ' heavy$') == 1 ]]
	done
	for linker in lld mold; do
		with_library -fuse-ld=$linker
		record ./program 0.2
		has_known_ratio
	done
}

@test "a debug file is found beside the binary, in .debug and by build ID; another build's is refused" {
	build_spin program
	build_spin other -O1
	objcopy --only-keep-debug program program.debug
	strip program
	objcopy --add-gnu-debuglink=program.debug program
	mv program.debug kept
	record ./program 0.2
	has "$(opreport -l 2>&1)" "have no names, in $PWD/program; install its debug package"
	id=$(build_id program)
	for place in program.debug .debug/program.debug ".build-id/${id:0:2}/${id:2}.debug"; do
		install -D kept "$place"
		matches "$(opreport -l -g)" 'burn.c:[0-9]+ .*heavy'
		rm "$place"
	done
	objcopy --only-keep-debug other program.debug
	has "$(opreport -l 2>&1)" 'program.debug is from another build'
	lacks "$(opreport -l)" heavy
}

@test "an exported label without a size gets none of the stripped code behind it" {
	cat >lib.c <<-'END'
		void idle(void) {}
		__asm__(".text\n.globl label\nlabel: nop");
		static __attribute__((noipa)) void hot(void) { for (volatile long n = 0; n < 50000000; n++); }
		void enter(void) { hot(); idle(); }
	END
	gcc -O2 -fno-toplevel-reorder -shared -fPIC -s -o libx.so lib.c
	gcc -o program -x c - -L. -lx -Wl,-rpath,"$PWD" <<<'void enter(void); int main(void) { enter(); }'
	record ./program
	matches "$(opreport -l -t 50)" 'libx.so\+0x[0-9a-f]+$'
}

@test "MiniDebugInfo adds its names to the exported ones, and a damaged one costs a warning" {
	echo '{ global: light; burn; local: *; };' >exports
	with_library -Wl,--version-script=exports
	objcopy --only-keep-debug libburn.so mini
	objcopy -S --keep-symbol=heavy mini
	xz mini
	strip libburn.so
	objcopy --add-section .gnu_debugdata=mini.xz libburn.so
	record ./program 0.2
	has_known_ratio
	truncate -s 100 mini.xz
	objcopy --update-section .gnu_debugdata=mini.xz libburn.so
	rm -r oprofile_data/samples/.binaries
	matches "$(opreport -l 2>&1)" 'gnu_debugdata of .* is damaged.* light'
}

@test "inlined names survive zlib, dwz and split DWARF, and a missing part is named" {
	write_inlined a 1
	write_inlined b 2
	gcc -O2 -g -gz=zlib -o a a.c
	record -g ./a
	has "$(opstack --format=folded)" 'main;hot;inner '

	gcc -O2 -g -o a a.c
	gcc -O2 -g -o b b.c
	dwz -m "$PWD/common.debug" a b
	rm -r oprofile_data
	record -g ./a
	has "$(opstack --format=folded)" 'main;hot;inner '
	rm common.debug
	has "$(opstack 2>&1)" 'common.debug, which holds part'

	gcc -O2 -g -gsplit-dwarf -c a.c
	gcc -o a a.o
	record -g ./a
	has "$(opstack --format=folded)" 'main;hot;inner '
	rm a.dwo
	has "$(opstack 2>&1)" '.dwo files'
	matches "$(opreport -l -g -t 50)" 'inlined.h:4 .*hot'
}

@test "time in a PLT stub has the stub's name, with every linker" {
	gcc -O2 -shared -fPIC -o libf.so -x c - <<<'void f(void) {}'
	for flags in '' -Wl,-z,now '-fcf-protection -Wl,-z,ibtplt' -fuse-ld=mold -fuse-ld=lld; do
		# shellcheck disable=SC2086 # several words
		gcc -O2 $flags -o program -x c - -L. -lf -Wl,-rpath,"$PWD" \
			<<<'void f(void); int main(void) { for (long n = 0; n < 100000000; n++) f(); }'
		record ./program
		report=$(opreport -l lib-image:program)
		has "$report" ' f@plt'
		[[ $(awk '/^[0-9]/ && $1 > 2 && $NF != "main" && $NF != "f@plt"' <<<"$report") == '' ]]
	done
}

@test "there is one vDSO for each ABI, kept with the session" {
	cat >clock.c <<-'END'
		#include <time.h>
		int main(void)
		{
			struct timespec t;
			while (clock() < CLOCKS_PER_SEC / 3)
				for (int n = 0; n < 100000; n++) clock_gettime(CLOCK_MONOTONIC_COARSE, &t);
		}
	END
	gcc -O2 -o wide clock.c
	i686-linux-gnu-gcc -O2 -static -o narrow clock.c
	record -g sh -c './wide; ./wide; ./wide'
	[[ $(opreport -m lib | grep -c '\[vdso\]') == 1 ]]
	matches "$(opstack --format=folded --no-inline)" ';main;[^;]*clock_gettime[^;]*;[^; ]*(vdso|clock_gettime)'
	./narrow || skip 'this kernel runs no 32-bit programs'
	record sh -c './wide; ./narrow; ./narrow'
	[[ $(opreport -m lib | grep -c '\[vdso\] (build') == 2 ]]
}

@test "Rust names and compiler clones are demangled, and a broken name stays as it is" {
	objcopy --redefine-sym heavy=_RNvC4demo3hot --redefine-sym light=_Z4cooli.constprop.0 "$spin" first
	build_spin second -Dheavy=_Zjunk -Dlight=_ZN4demo3old17h0123456789abcdefE
	record sh -c './first 0.1; ./second 0.1'
	report=$(opreport -l)
	for name in ' demo::hot' ' cool(int) [clone .constprop.0]' ' _Zjunk' $' demo::old\n'; do
		has "$report"$'\n' "$name"
	done
}

@test "sources are found from the compile directory or a mapped prefix, and a miss lists what was tried" {
	mkdir src build
	cp "$programs"/{spin.c,burn.[ch]} src
	(cd build && gcc -O2 -g -pthread -o ../near ../src/*.c &&
		gcc -O2 -g -pthread -fdebug-prefix-map="${PWD%/*}=/nowhere" -o ../far ../src/*.c)
	record ./near 0.1
	has "$(opannotate -s)" 'the hot line'
	record ./far 0.1
	has "$(opannotate -s -d elsewhere -b /nowhere 2>&1 || true)" 'elsewhere'
	has "$(opannotate -s -d . -b /nowhere)" 'the hot line'
	matches "$(opannotate -s -d src 2>&1)" 'taking src/burn.c for /nowhere/.*the hot line'
}

@test "debuginfod gives names, lines and a binary that has gone" {
	mkdir served
	build_spin served/program
	strip -o program served/program
	record ./program 0.2
	rm -r program oprofile_data/samples/.binaries
	port=$(free_port)
	start debuginfod -p "$port" -d :memory: -F served 2>server.log
	eventually grep -q 'thread_work_total{role="scan"\|found 1\|traversed' server.log
	export DEBUGINFOD_URLS=http://127.0.0.1:$port DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy=127.0.0.1
	mkdir cache
	echo 0 >cache/cache_miss_s
	eventually has_known_ratio
	matches "$(opreport -l -g)" 'burn.c:[0-9]+ .*heavy'
	kill -KILL "$pid"
	rm -r cache
	has "$(opreport -l 2>&1)" 'DEBUGINFOD_URLS failed'
}
