# shellcheck shell=bash
# Real programs to profile, for bench/run and the tests. Source this file, then:
#
#   load_workload py && operf "${workload[@]}"
#
# `scripts/install-packages bench` installs what they need.

googletest=/usr/src/googletest
workload_cache=${XDG_CACHE_HOME:-$HOME/.cache}/oprofile-ng

# Takes minutes, so it is done once for all checkouts.
build_gm() (
	mkdir -p "$workload_cache" && cd "$workload_cache" || exit
	exec 9>gm.lock
	flock 9
	[[ -x gm ]] && exit
	echo "Building $workload_cache/gm, once; this takes a few minutes." >&2
	g++ -O2 -g -I"$googletest"/google{test,mock}{,/include} \
		"$googletest"/googlemock/test/gmock-matchers-{containers,comparisons}_test.cc \
		"$googletest"/googletest/src/gtest-all.cc \
		"$googletest"/googlemock/src/gmock{-all,_main}.cc -pthread -o gm.new &&
		mv gm.new gm
)

# Sets the array `workload` to the named command. Fails if it cannot run here.
load_workload() {
	case $1 in
	gm) # A 50 MB C++ program with heavy inlining.
		build_gm || return
		workload=("$workload_cache/gm" --gtest_repeat=400 --gtest_brief=1
			'--gtest_filter=-*Death*:*Performance*')
		;;
	py) # No frame pointers; a separate, compressed debug file.
		workload=(/usr/bin/python3.11 -c 'import ast, argparse
source = open(argparse.__file__).read()
[len(ast.unparse(ast.parse(source))) for _ in range(25)]')
		;;
	gxx) # Stripped, with deep stacks, in several processes.
		[[ -d $googletest ]] || return
		workload=(g++ -O2 -c -o /dev/null -I"$googletest"/googletest{,/include}
			"$googletest"/googletest/src/gtest-port.cc)
		;;
	sql) # A stripped library.
		workload=(sqlite3 :memory: 'create table t as select value a,
hex(value * 2654435761 % 1000003) b from generate_series(1, 1000000);
create index i on t(b); select count(distinct b) from t')
		;;
	fork) # 3,000 short processes.
		# shellcheck disable=SC2016 # for the inner shell to expand
		workload=(sh -c 'for i in $(seq 3000); do /bin/true; done')
		;;
	node) # JIT code.
		workload=(node --perf-basic-prof --no-logfile-per-isolate --logfile=/dev/null -e '
function f(n) { return n < 2 ? n : f(n - 1) + f(n - 2) }
for (let i = 0; i < 100; i++) {
	f(29);
	JSON.parse(JSON.stringify(Array.from({length: 1e4}, (_, j) => ({j}))));
}')
		;;
	*)
		echo "no workload is named '$1'; choose gm, py, gxx, sql, fork or node" >&2
		return 2
		;;
	esac
	command -v "${workload[0]}" >/dev/null
}
