#!/bin/sh
# usage: need.sh GROUP...
#
# Makes sure of the system packages that a job needs. On Debian and Ubuntu it
# installs those that are missing; elsewhere it prints the line that would.
set -eu

# packages GROUP MANAGER prints the group's packages under that manager's names.
packages() {
	case $1-$2 in
	build-apt) echo gcc libc6-dev pkg-config libgl-dev libxcursor-dev libxrandr-dev libxinerama-dev libxi-dev libxxf86vm-dev ;;
	build-dnf) echo gcc pkgconf mesa-libGL-devel libXcursor-devel libXrandr-devel libXinerama-devel libXi-devel libXxf86vm-devel ;;
	build-pacman) echo gcc pkgconf libglvnd libxcursor libxrandr libxinerama libxi libxxf86vm ;;
	run-apt) echo libgl1-mesa-dri ;;
	test-apt) echo python3-numpy parallel ;;
	test-dnf) echo python3-numpy parallel ;;
	test-pacman) echo python-numpy parallel ;;
	test-brew) echo numpy parallel ;;
	window-apt) echo xvfb xauth xdotool x11-apps netpbm ;;
	window-dnf) echo xorg-x11-server-Xvfb xdotool xwd netpbm-progs mesa-dri-drivers ;;
	window-pacman) echo xorg-server-xvfb xdotool xorg-xwd netpbm mesa ;;
	package-apt) echo xz-utils ;;
	arm-apt | arm-dnf | arm-pacman) echo qemu-user ;;
	windows-apt) echo gcc-mingw-w64-x86-64 ;;
	windows-dnf) echo mingw64-gcc ;;
	windows-pacman) echo mingw-w64-gcc ;;
	windows-brew) echo mingw-w64 ;;
	wine-apt) echo wine wine64 ;;
	wine-dnf | wine-pacman) echo wine ;;
	esac
}

has() { command -v "$1" >/dev/null 2>&1; }

# present GROUP tells, without a package manager, whether the group's tools are there.
present() {
	case $1-$(uname -s) in
	build-Darwin) xcode-select -p >/dev/null 2>&1 ;;
	build-Linux) has gcc && pkg-config --exists gl xcursor xrandr xinerama xi xxf86vm 2>/dev/null ;;
	build-*) has gcc || has cc ;;
	test-*) has parallel && python3 -c 'import numpy' 2>/dev/null ;;
	window-Linux) has Xvfb && has xdotool && has xwd ;;
	arm-*) has qemu-aarch64 ;;
	windows-*) has x86_64-w64-mingw32-gcc ;;
	wine-*) has wine ;;
	esac
}

install_with_apt() {
	missing=
	for group; do
		for package in $(packages "$group" apt); do
			dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
		done
	done
	[ -n "$missing" ] || return 0
	sudo=
	[ "$(id -u)" = 0 ] || sudo=sudo
	echo "Installing:$missing" >&2
	# shellcheck disable=SC2086 # a list of words
	$sudo apt-get update -qq && $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing && return 0
	printf 'That failed. As root, run:\n\n    apt-get update && apt-get install%s\n\n' "$missing" >&2
	exit 1
}

advise() {
	for manager in dnf pacman brew none; do has $manager && break; done
	names=$(packages "$1" $manager)
	case $1-$(uname -s)-$manager in
	build-Darwin-*) line='xcode-select --install' ;;
	build-M*-pacman) line='pacman -S mingw-w64-ucrt-x86_64-gcc' ;;
	*-dnf) line="sudo dnf install $names" ;;
	*-pacman) line="sudo pacman -S --needed $names" ;;
	*-brew) line="brew install $names" ;;
	*) line="# your system's equivalents of Debian's $(packages "$1" apt)" ;;
	esac
	printf 'Some system packages are missing. Run:\n\n    %s\n\n' "$line" >&2
	# Tests that lack a tool skip, and say so. Nothing else can go on.
	[ "$1" = test ] || [ "$1" = window ] || exit 1
}

# check_go stops unless Go is as new as go.mod asks. In the module, Go 1.21 and later
# answer for the toolchain that they would fetch, if they may.
check_go() {
	cd "$(dirname "$0")/.."
	wanted=$(sed -n 's/^go 1\.\([0-9]*\).*/\1/p' go.mod)
	found=$(${GO:-go} version 2>/dev/null | sed -n 's/.*go1\.\([0-9]*\).*/\1/p')
	[ "${found:-0}" -ge "$wanted" ] && return 0
	echo "Kronoscope needs Go 1.$wanted or later${found:+, and this is 1.$found}: see https://go.dev/doc/install" >&2
	exit 1
}

check_go
if has apt-get && has dpkg-query; then
	install_with_apt "$@"
else
	for group; do present "$group" || advise "$group"; done
fi
