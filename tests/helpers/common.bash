# shellcheck shell=bash disable=SC2034
# For bats: the built tools on PATH, and a directory of its own for each test.

bats_require_minimum_version 1.5.0

top=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
: "${OP_BUILD:=$top/build/dev}"
programs=$top/tests/programs
spin=$OP_BUILD/tests/tools/spin
chains=$OP_BUILD/tests/tools/chains
situations=$OP_BUILD/tests/tools/situations
PATH=$OP_BUILD:$PATH
# Apart from every status that the tools give.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
unset DEBUGINFOD_URLS

# shellcheck source=tests/helpers/report.bash
source "$top/tests/helpers/report.bash"

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export OPROFILE_SETTINGS_DIR=$PWD/settings
	started=()
}

teardown() {
	((${#started[@]} == 0)) || kill -KILL "${started[@]}" 2>/dev/null || true
	[[ -z ${public-} ]] || rm -rf "$public"
}

# Sets `pid`. The process is ended with the test.
start() {
	"$@" 3>&- &
	pid=$!
	started+=("$pid")
}

needs_perf_events() {
	local errors
	errors=$(operf -d "$BATS_TEST_TMPDIR/probe" true 2>&1) && return
	[[ $errors =~ permission|blocked|refused ]] || fail "$errors" || return
	skip "$errors"
}

needs_root() {
	((EUID == 0)) || skip 'needs root'
}

# Records by the timer, which every machine has.
record() {
	needs_perf_events
	operf -e TIMER -F 4000 "$@" 2>record.log || fail "$(<record.log)"
}

# usage: build_spin OUTPUT [FLAG...]
build_spin() {
	gcc -O2 -g -pthread -o "$1" "$programs/spin.c" "$programs/burn.c" "${@:2}"
}

# Moves to a directory that any user can use, with copies of the tools.
go_public() {
	public=$(mktemp -d /tmp/oprofile-test.XXXXXX)
	chmod 777 "$public"
	cp "$OP_BUILD"/op{erf,report,annotate,control} "$spin" "$public"
	cd "$public" || return
}

as_user() {
	if ((EUID == 0)); then
		setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
	else
		"$@"
	fi
}

# usage: excuse_leaks_in FUNCTION-OR-LIBRARY. For a leak that is a library's own.
excuse_leaks_in() {
	echo "leak:$1" >"$BATS_TEST_TMPDIR/leaks"
	export LSAN_OPTIONS=print_suppressions=0:suppressions=$BATS_TEST_TMPDIR/leaks
}

# usage: rounds USUAL FULL
rounds() {
	if [[ -n ${OP_FULL-} && -z ${OP_SANITIZED-} ]]; then echo "$2"; else echo "$1"; fi
}

free_port() {
	python3 -c 'import socket; s = socket.create_server(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

on_terminal() {
	NO_COLOR=1 script -qec "stty cols ${columns:-120}; $*" /dev/null | tr -d '\r'
}
