#!/usr/bin/env bats
# Real runtimes and compilers, and a program of a size that slows other profilers down.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

# usage: share_of REGEX
share_of() {
	opreport -l | awk -v name="$1" '/^[0-9]/ && $0 ~ name { sum += $2 } END { print sum + 0 }'
}

@test "Node.js functions are named, with their callers" {
	needs_perf_events
	cat >app.js <<-'END'
		function crunch(n) { let x = 1; for (let i = 0; i < n; i++) x = (x * 31 + i) | 0; return x; }
		function driver() { const end = Date.now() + 1000; let s = 0; while (Date.now() < end) s += crunch(1e6); return s; }
		driver(); console.log(`/tmp/perf-${process.pid}.map`);
	END
	rm "$(record -g node --perf-basic-prof --no-turbo-inlining --interpreted-frames-native-stack app.js)"
	between 50 "$(share_of 'crunch .*app.js:1')" 100
	matches "$(opstack --format=folded)" 'driver [^;]*app.js:2[^;]*;[^;]*crunch '
	matches "$(opstack)" '[^[]\[jit\]'
	lacks "$(opstack)" '[['
}

@test "a JVM's methods are named from the map that it writes at its end" {
	needs_perf_events
	cat >App.java <<-'END'
		public class App {
			static int crunch(int n) { int x = 1; for (int i = 0; i < n; i++) x = x * x + i; return x; }
			public static void main(String[] words) {
				int sum = 0;
				for (long end = System.nanoTime() + 1500000000L; System.nanoTime() < end;) sum += crunch(100000);
				System.out.println("/tmp/perf-" + ProcessHandle.current().pid() + ".map");
			}
		}
	END
	javac App.java
	rm "$(record java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit -XX:-Inline App)"
	between 50 "$(share_of 'App.crunch')" 100
}

@test "a Rust program has plain names and lines" {
	cat >app.rs <<-'END'
		mod maths {
		    #[inline(never)]
		    pub fn crunch<T: Into<u64>>(n: T) -> u64 { (0..n.into()).fold(3, |x: u64, i| x.wrapping_mul(x) ^ i) }
		}
		fn main() { println!("{}", maths::crunch(200_000_000u32 + std::env::args().count() as u32)); }
	END
	for mangling in '' -Csymbol-mangling-version=v0; do
		rustc -O -g $mangling app.rs
		record -g ./app
		matches "$(opreport -l -g -t 50)" '[a-z]\.rs:[0-9]+ .*app::maths::crunch(::<u32>)?$'
		matches "$(opstack --format=folded --no-inline)" 'app::main;app::maths::crunch'
	done
}

@test "20,000 functions with inlined helpers are reported by line as addr2line has them" {
	awk 'BEGIN {
		print "static inline __attribute__((always_inline)) void step(void) { for (volatile int n = 0; n < 3000; n++); }"
		for (i = 0; i < 20000; i++) printf "void f%d(void) { step(); }\n", i
		print "void (*all[])(void) = {"
		for (i = 0; i < 20000; i++) printf "f%d,\n", i
		print "}; int main(void) {"
		print "for (int n = 0; n < 20000; n++) all[n]();"
		print "}" }' >many.c
	gcc -g -o many many.c
	record -F 20000 ./many
	opreport -l -g lib-image:many | awk '$NF ~ /^f[0-9]+$/ { print $3, $NF }' >rows
	(($(wc -l <rows) > 300))
	[[ $(awk '$1 != "many.c:" substr($2, 2) + 2' rows) == '' ]]
}

@test "a stripped Go program is named from its own table" {
	cat >app.go <<-'END'
		package main
		type mixer struct{ x uint64 }
		//go:noinline
		func (m *mixer) crunch(n int) { for i := 0; i < n; i++ { m.x = m.x*m.x + 1 } }
		func main() { new(mixer).crunch(200000000) }
	END
	GOCACHE=$PWD/cache go build -ldflags='-s -w' app.go
	record ./app
	matches "$(opreport -l -t 50)" ' main\.\(\*mixer\)\.crunch$'
}
