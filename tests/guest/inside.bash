# shellcheck shell=bash disable=SC2034
# In the guest: runs each test of the suites in a shell and a directory of its own.

top=${BASH_SOURCE[0]%/tests/guest/*}
tools=${PATH%%:*}
spin=$tools/tests/tools/spin
# shellcheck source=tests/helpers/report.bash
source "$top/tests/helpers/report.bash"

as_user() {
	setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}

# usage: start_recording COMMAND... Runs it in the background, and returns once it samples.
start_recording() {
	"$@" 2>record.log &
	eventually grep -q 'Profiler started' record.log || fail "$(<record.log)"
}

clean_up() {
	opcontrol --deinit
	rm -rf /root/.oprofile /var/lib/oprofile
}

run_test() (
	mkdir -m 777 "$number" && cd "$number" || exit
	trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
	trap 'jobs -p | xargs -r kill -KILL || true' EXIT
	set -eE
	[[ $entry != *:* ]] || opcontrol --source="${entry#*:}"
	"$1"
)

# A user must be able to run the tools, wherever the checkout is.
dir=$spin
while dir=${dir%/*} && [[ -n $dir ]]; do
	[[ $(stat -c %A "$dir") == *[xt] ]] || chmod o+x "$dir"
done

number=0
for entry in ${1//,/ }; do
	suite=${entry%:*}
	# shellcheck source=/dev/null
	source "$top/tests/guest/$suite.bash"
	mapfile -t tests < <(grep -oE '^test_\w+' "$top/tests/guest/$suite.bash" | grep -E "$OP_ONLY")
	for test in "${tests[@]}"; do
		name="$entry: ${test#test_}" start=$SECONDS
		# Not in a condition, where "set -e" would have no effect.
		run_test "$test" &>log
		status=$?
		((status == 0)) || printf 'not '
		echo "ok $((++number)) ${name//_/ } ($((SECONDS - start)) s)"
		((status == 0)) || tail -n 60 log | sed 's/^/# /'
		clean_up &>/dev/null
	done
done
