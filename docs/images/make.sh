#!/bin/sh
# usage: make.sh KRONOSCOPE
#
# Draws the pictures in this folder again, with no display. terms.py draws its own.
set -eu
k=$(realpath "$1")
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

shot() {
	name=$1
	shift
	"$k" screenshot "$@" --width 1400 --height 900 --out "$name.png"
}

"$k" train --out "$work/plain.npz"
"$k" train --hidden 8x8 --at 4:hidden=15x15 --at 8:lr=0.02 --out "$work/steered.npz"
"$k" train --data fashion-sample --model classmvrbm --hidden 14x14 --out "$work/classifier.npz"
"$k" train --model mvrbm --out "$work/generative.npz"
"$k" train --model classrbm --preset generative --out "$work/joint.npz"
"$k" train --data photo-patches --out "$work/edges.npz"
"$k" sweep --data fashion-sample --epochs 5 --vary lr=0.003..1 --vary hidden=4x4..16x16 --vary momentum=0..0.95 --vary noise=0.2..1 \
	--trials 32 --threads 1 --out "$work/search"

"$k" figure "$work/plain.npz" --kind overview --units 1-7,1-7 --width 8 --dpi 80 --out forming.gif
"$k" figure "$work/edges.npz" --kind filters --palette grey --dpi 60 --out edges.png
"$k" sample "$work/joint.npz" --count 60 --out samples.png
shot explain "$work/plain.npz" --tab understand-machine
shot train "$work/steered.npz" --theme dark
shot classifier "$work/classifier.npz"
shot generate "$work/generative.npz" --tab generate
shot inspect "$work/plain.npz" --tab inspect
shot try-it "$work/plain.npz" --tab understand-try-it
shot plane "$work/plain.npz" --tab understand-plane
shot by-hand "$work/plain.npz" --tab understand-by-hand
shot explore "$work/search"
shot upscale --tab upscale
