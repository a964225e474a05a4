# shellcheck shell=bash
# Bash completion for all of oprofile-ng's programs. It asks them, so it knows what they know.

# usage: _oprofile_values PROGRAM OPTION. Prints nothing for an option that takes a path or a number.
_oprofile_values() {
	case $1:$2 in
	op[ec]*:-e | ocount:-e | *:--event | *:--events | *:event:)
		ophelp 2>/dev/null | sed -n 's/: (counter: .*//p'
		;;
	*:session: | *:session-exclude: | *:--session | *:--compare) _oprofile_sessions ;;
	*:--cpu-type | ophelp:-c) ophelp --list-cpus 2>/dev/null | cut -d ' ' -f 1 ;;
	*:--preset) printf '%s\n' ipc memory branch faults ;;
	*:--source) [[ $1 == opannotate ]] || printf '%s\n' auto driver perf ptrace ;;
	*:--unwind) printf '%s\n' auto fp cfi ;;
	*:--separate) printf '%s\n' none lib kernel thread cpu cgroup all ;;
	*:--merge) printf '%s\n' cpu tid tgid unitmask lib all ;;
	*:--by) printf '%s\n' cpu thread process cgroup time ;;
	*:--sort) printf '%s\n' sample image app-name symbol debug vma ;;
	*:--demangle) printf '%s\n' none normal smart ;;
	opreport:--format) printf '%s\n' text html json csv xml ;;
	opstack:--format) printf '%s\n' text folded svg pprof callgrind ;;
	esac
}

_oprofile_sessions() {
	local dir=oprofile_data session
	[[ -d $dir ]] || dir=$(opreport --help 2>/dev/null | grep -oP 'else \K/[^)]*')
	[[ ! $COMP_LINE =~ --session-dir[=\ ]([^ ]+) ]] || dir=${BASH_REMATCH[1]}
	for session in "${dir/#\~/$HOME}"/samples/*/; do
		[[ ! -d $session ]] || basename "$session"
	done
}

# Names are offered as they are, and never expanded.
_oprofile_offer() {
	local value quoted
	while IFS= read -r value; do
		printf -v quoted %q "$value"
		[[ ${value,,} != "${2,,}"* ]] || COMPREPLY+=("$1$quoted")
	done
}

_oprofile() {
	local program=${1##*/} line=${COMP_LINE:0:COMP_POINT} word earlier key
	word=${line##* }
	read -ra earlier <<<"${line%"$word"}"
	key=${earlier[-1]}
	[[ ${#earlier[@]} -lt 3 || ${earlier[-2]} != --compare ]] || key=--compare
	COMPREPLY=()
	if [[ $word == --*=* ]]; then
		key=${word%%=*} word=${word#*=}
	elif [[ $word == -* ]]; then
		_oprofile_offer '' "$word" < <("$1" --help 2>/dev/null | grep -oP '^ +(-., )?\K--[a-z-]+')
		return
	elif [[ $word == *:* ]]; then
		key=${word%%:*}: word=${word#*:}
	fi
	_oprofile_offer "${word%"${word##*,}"}" "${word##*,}" < <(_oprofile_values "$program" "$key")
}

complete -o default -F _oprofile ocount opannotate oparchive opcontrol operf opgprof ophelp opimport \
	opimport_pull oppush opreport oprofiled opstack
