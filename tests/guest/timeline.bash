# shellcheck shell=bash disable=SC2154
# The whole machine, kept by time.

test_the_daemon_slices_across_pauses_restarts_and_steps_of_the_clock() {
	cp "$spin" before
	cp "$spin" after
	opcontrol --start --timeline=1 --keep=1h --max-size=200M
	./before 1
	opcontrol --dump
	date -s '+2 days'
	sleep 1
	./after 1
	opcontrol --stop
	has "$(opreport time:-1d)" after
	lacks "$(opreport time:-1d)" before
	has_known_ratio time:..-1d before
	date -s '-2 days'
	opcontrol --shutdown
	opcontrol --start
	./before 0.3
	opcontrol --shutdown
	[[ -z $(opstack --list-slices | awk '$3 - $2 > 20000') ]]
	(($(opstack --list-slices | awk '{ n += $4 } END { print n }') == $(opreport | total_samples)))
	has "$(opreport)" after
}

test_the_units_command_works_with_the_units_capabilities_and_outlives_an_upgrade() {
	unit=$tools/oprofile-timeline.service
	capabilities=$(sed -n 's/^CapabilityBoundingSet=//p' "$unit" | sed 's/CAP_/+/g; s/ /,/g')
	read -ra options <<<"$(sed -nE 's/^Environment="OPERF_OPTIONS=(.*)"/\1/p' "$unit")"
	install "$spin" /usr/bin/packaged
	touch -d 2020-01-01 /usr/bin/packaged
	start_recording setpriv --no-new-privs --bounding-set "-all,${capabilities,,}" \
		operf --system-wide --append "${options[@]}"
	as_user packaged 3
	kill -TERM $!
	wait $!
	install /bin/true /usr/bin/packaged
	has "$(opstack --format=folded time:-10m packaged)" 'main;burn;heavy'
	opstack --format=pprof -o profile.gz
	gzip -dc profile.gz | grep -aq cgroup
}
