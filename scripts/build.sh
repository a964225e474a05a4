# What scripts/build and scripts/cross-build share. $top is the source tree.
# shellcheck shell=bash disable=SC2154

declare -A triplets=([arm64]=aarch64-linux-gnu [armhf]=arm-linux-gnueabihf [mips]=mips-linux-gnu)

# usage: add_cross_options ARCH. Adds to $options.
add_cross_options() {
	local triplet=${triplets[$1]} root
	"$top/scripts/install-packages" "cross-$1"
	if [[ $1 == mips ]]; then
		root=$("$top/scripts/guest/build-mips-root")
	else
		root=$("$top/scripts/guest/fetch-root" "$1")
	fi
	options+=("--host=$triplet" "CC=$triplet-gcc --sysroot=$root"
		"LDFLAGS=-Wl,-rpath-link,$root/usr/lib/$triplet")
}

configure_and_make() {
	{ [[ -f Makefile ]] || "$top/configure" "${options[@]}"; } && make -j"$(nproc)" "$@"
}

# usage: enter_build NAME
# Moves to build/NAME, which starts empty if it was configured with other $options.
enter_build() {
	local dir=$top/build/$1
	mkdir -p "$top/build"
	# Two callers at once would write the same files.
	exec 9>"$top/build/autogen.lock"
	flock 9
	[[ -x $top/configure ]] || "$top/autogen.sh" &>"$top/build/autogen.log" || {
		cat "$top/build/autogen.log" >&2
		exit 1
	}
	exec 9>"$dir.lock"
	flock 9
	[[ ! -f $dir/options || $(<"$dir/options") == "${options[*]@Q}" ]] || rm -rf "$dir"
	mkdir -p "$dir"
	cd "$dir" || exit
	echo "${options[*]@Q}" >options
}

# usage: build [MAKE-ARGUMENT...]
build() {
	configure_and_make "$@" >build.log 2>&1 && return
	tail -n 40 build.log >&2
	echo "scripts/${0##*/}: the ${PWD##*/} build failed; the whole log is $PWD/build.log" >&2
	exit 1
}
