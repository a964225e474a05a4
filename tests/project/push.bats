#!/usr/bin/env bats
# oppush against a stand-in for Pyroscope, and the systemd units.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

export no_proxy=127.0.0.1

# usage: prepare SLICES [CERTIFICATE KEY]
prepare() {
	record -d source -g --timeline=1 "$spin" 0.2
	"$OP_BUILD/tests/tools/replay_timeline" source/samples/current data "$1" 0
	: >port
	serve "${@:2}"
	url=http${2:+s}://127.0.0.1:$(<port)
}

serve() {
	start python3 "$top/tests/helpers/pyroscope.py" "$@" 2>>server.log
	server=$pid
	eventually test -s port
}

push() {
	oppush --session-dir data "$@" "$url"
}

# Each slice's start and samples, as the server has them and as the session has them.
received() {
	sed -E 's/.*"from": "([0-9]+)".*"samples": ([0-9]+).*/\1 \2/' accepted | sort -u
}

recorded() {
	opstack --session-dir data --list-slices | awk '$4 { print $2 / 1000, $4 }' OFMT=%d | sort
}

@test "each slice is sent once, with its labels, token and tenant, over verified TLS" {
	openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate -subj /CN=test \
		-addext subjectAltName=IP:127.0.0.1 2>/dev/null
	prepare 3 certificate key
	printf '\xef\xbb\xbfs3cret\r\n' >token
	refuses 'name its authority with --ca-file' push
	for _ in once again; do
		push --ca-file certificate --token-file token --tenant team-a --label 'zone=eu west&1'
	done
	[[ $(received) == "$(recorded)" && $(wc -l <accepted) == $(recorded | wc -l) ]]
	for part in "oprofile{host=$HOSTNAME,zone=eu west&1}" '"Bearer s3cret"' '"X-Scope-OrgID": "team-a"' 'application:[spin]'; do
		has "$(<accepted)" "$part"
	done
}

@test "a busy server is waited for, a refused slice is passed over, and a refused token loses nothing" {
	prepare 4
	echo 401 >answers
	refuses 'HTTP 401' push
	echo 503 503 >answers
	run -75 push --tries 2
	echo 429 500 400 >answers
	SECONDS=0
	run -2 push
	((SECONDS >= 3))
	has "$output" 'refused for good, and passed over: HTTP 400'
	[[ $(received) == "$(recorded | tail -n +2)" ]]
}

@test "killing oppush or the server at any moment loses no slice" {
	prepare "$(rounds 30 300)"
	for ((round = 0; round < $(rounds 12 150); round++)); do
		TMPDIR=$PWD oppush --session-dir data --tries 1 "$url" 2>/dev/null 3>&- &
		pusher=$!
		sleep "0.$((RANDOM % 5))$((RANDOM % 10))"
		if ((round % 3)); then
			kill -KILL $pusher 2>/dev/null || true
		else
			kill -KILL "$server"
			wait "$server" || true
			serve
		fi
		wait $pusher || true
	done
	eventually push
	[[ $(received) == "$(recorded)" ]]
}

@test "a session that is replaced during a push does not get the old one's mark" {
	prepare 4
	cp -r data/samples/current new
	echo 429 429 >answers
	start oppush --session-dir data "$url"
	eventually grep -qx 429 answers
	mv data/samples/current data/samples/previous
	mv new data/samples/current
	wait "$pid" || (($? == 75))
	rm accepted
	push
	[[ $(received) == "$(recorded)" ]]
}

@test "several events are sent one at a time, each with its own mark" {
	prepare 1
	record -d data -e PAGE_FAULTS:1 --timeline=60 "$spin" 0.2
	refuses 'with event:NAME' push
	oppush --session-dir data "$url" event:TIMER
	oppush --session-dir data "$url" event:PAGE_FAULTS
	[[ $(received | awk '{ n += $2 } END { print n }') == "$(recorded | cut -d ' ' -f 2)" ]]
}

@test "mistakes are refused" {
	refuses 'chooses the slices itself' oppush http://127.0.0.1:1 time:-1h
	refuses 'give the URL' oppush ftp://127.0.0.1
	refuses 'KEY=VALUE' oppush --label 'a=b,c' http://127.0.0.1:1
	refuses 'no such session' oppush --session-dir nowhere http://127.0.0.1:1
}

@test "systemd accepts the units, and rates them as hardened" {
	cp "$top/systemd/oppush.timer" .
	for unit in oprofile-timeline.service oppush.service; do
		sed -E "s|^ExecStart=[^ ]*/|ExecStart=$OP_BUILD/|; /^Documentation/d" "$OP_BUILD/$unit" >$unit
		systemd-analyze security --offline=true --threshold=45 ./$unit >rating || fail "$(<rating)"
	done
	[[ -z $(systemd-analyze verify --man=no ./*.service ./*.timer 2>&1 | grep -E 'oppush|oprofile' || true) ]]
}
