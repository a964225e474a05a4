#!/usr/bin/env bats
# opimport_pull: through a real sshd on loopback, and through a stand-in for adb.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

# shellcheck disable=SC2016 # nothing may expand these
odd=$'it\'s "a" $(touch pwned) `touch pwned`; *\\\n\''

# usage: stand_in NAME SCRIPT
stand_in() {
	mkdir -p bin
	printf '#!/bin/bash\n%s\n' "$2" >"bin/$1"
	chmod +x "bin/$1"
	PATH=$PWD/bin:$PATH
}

# It records its arguments, and its device has /data below ./device.
fake_adb() {
	# shellcheck disable=SC2016
	stand_in adb 'printf "%s\n" "$@" >adb.log; command=${*: -1}; exec sh -c "${command//\/data\//$PWD/device/data/}"'
	mkdir -p device/data
	make_session device/data/oprofile 10
}

make_session() {
	"$OP_BUILD/tests/tools/make_session" stacks "$@"
}

# The host "board" then logs in to ./home.
start_sshd() {
	local port
	[[ -x /usr/sbin/sshd ]] || skip 'needs openssh-server'
	((EUID != 0)) || mkdir -p /run/sshd
	port=$(free_port)
	mkdir home
	ssh-keygen -q -t ed25519 -N '' -f host_key
	ssh-keygen -q -t ed25519 -N '' -f key
	echo "[127.0.0.1]:$port $(<host_key.pub)" >known_hosts
	printf '%s\n' "ListenAddress 127.0.0.1:$port" "HostKey $PWD/host_key" "AuthorizedKeysFile $PWD/key.pub" \
		'PidFile none' 'StrictModes no' 'UsePAM yes' 'AuthenticationMethods publickey' 'PermitUserRC no' \
		"ForceCommand cd $PWD/home && sh -c \"\$SSH_ORIGINAL_COMMAND\"" >sshd_config
	printf '%s\n' 'Host *' 'HostName 127.0.0.1' "Port $port" "IdentityFile $PWD/key" 'IdentitiesOnly yes' \
		'IdentityAgent none' "UserKnownHostsFile $PWD/known_hosts" 'BatchMode yes' >ssh_config
	stand_in ssh "exec $(command -v ssh) -F $PWD/ssh_config \"\$@\""
	start /usr/sbin/sshd -D -f "$PWD/sshd_config" -E "$PWD/sshd.log"
	eventually ssh board true
}

leaves_no_litter() {
	[[ -z $(find . -name '.opimport_pull*' -o -name pwned) ]]
}

@test "ssh fetches a session with its binaries, and prints its summary" {
	start_sshd
	build_spin program
	record -d home/oprofile_data ./program 0.3
	rm program
	run -0 opimport_pull --ssh board new/dir/
	matches "$output" 'Fetching [^ ]*/home/oprofile_data.*[0-9] program'
	has_known_ratio --session-dir new/dir
	leaves_no_litter
}

@test "ssh takes any remote path, and says when it has no session" {
	start_sshd
	make_session "home/$odd" 10
	opimport_pull --ssh board --remote-dir "$odd" -- "-$odd"
	diff -r "home/$odd/samples" "./-$odd/samples"
	run -1 opimport_pull --ssh=board --remote-dir="$PWD/absent" other
	has "$output" "No readable samples directory in: $PWD/absent"
	[[ ! -e other ]]
	leaves_no_litter
}

@test "adb gets the serial and one command, and OProfile's sessions open" {
	fake_adb
	has "$(opimport_pull ours)" made_0
	matches "$(<adb.log)" $'^shell\n-T\nset -- /data/oprofile; [^\n]* tar -cf - samples'
	rm -r device/data/oprofile
	python3 "$top/tests/helpers/write_classic.py" device/data/oprofile 0x11-arm32-le "$spin" 1 2 3
	has "$(opimport_pull -s 'a b:5555' old)" 'ARM Cortex-A9'
	matches "$(<adb.log)" $'^-s\na b:5555\nshell\n'
	cmp old/abi device/data/oprofile/abi
}

@test "-r replaces a session directory only, and only by a whole session" {
	fake_adb
	make_session dir 5
	cp -r dir before
	refuses '-r replaces it' opimport_pull dir
	mkdir -p empty/samples
	run -1 opimport_pull -r --remote-dir absent dir
	run -1 opimport_pull -r --remote-dir empty dir
	diff -r before dir
	opimport_pull -r dir
	diff -r device/data/oprofile dir

	mkdir -p music/samples/drums
	touch dir/notes file
	ln -s before link
	for other in dir music file link link/ .; do
		refuses 'is not replaced' opimport_pull -r $other
	done
	[[ -e dir/notes && -d music/samples/drums && -f file && -L link ]]

	stand_in adb 'tar -C device/data/oprofile -cf - samples | head -c 1700'
	cp -r before kept
	run -1 opimport_pull -r kept
	diff -r before kept
	leaves_no_litter
}

@test "a stream that leads outside the directory is refused" {
	stand_in adb 'cat stream'
	make_session board 5
	ln -s "$PWD" link
	touch payload
	ln payload twin
	mkfifo fifo
	for extra in 'payload s,.*,samples/../../../pwned,' "payload s,.*,$PWD/pwned," 'payload s,.*,pwned,' \
		'link s,^link,samples/link,' 'fifo s,^,samples/,' 'payload twin s,^,samples/,'; do
		read -ra words <<<"${extra% *}"
		tar -C board -cf stream samples
		tar -P -rf stream --transform "${extra##* }" "${words[@]}"
		run -1 opimport_pull dir
		has "$output" 'nothing is kept'
		[[ ! -e dir ]]
	done
	leaves_no_litter
}

@test "bad arguments run nothing" {
	stand_in adb 'touch pwned'
	stand_in ssh 'touch pwned'
	refuses 'cannot start with' opimport_pull --ssh -V dir
	refuses 'cannot start with' opimport_pull -s -d dir
	refuses 'needs a value' opimport_pull dir --ssh
	refuses 'cannot go with' opimport_pull -s 1 --ssh board dir
	refuses 'unknown option' opimport_pull -x dir
	refuses 'one directory' opimport_pull a b
	refuses 'give the directory' opimport_pull -r
	leaves_no_litter
}
