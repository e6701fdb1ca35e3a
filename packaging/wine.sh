#!/bin/sh
# usage: wine.sh COMMAND...
#
# Runs a command with a Wine prefix in which Go's Windows programs start.
set -eu

WINEPREFIX=${WINEPREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/kronoscope-wine}
WINEDLLOVERRIDES='mscoree,mshtml=' # or Wine offers to download .NET and a browser
WINEDEBUG=${WINEDEBUG:--all}
export WINEPREFIX WINEDLLOVERRIDES WINEDEBUG

system=$WINEPREFIX/drive_c/windows/system32
if [ ! -d "$system" ]; then
	mkdir -p "$WINEPREFIX"
	DISPLAY='' wine wineboot --init
fi

# Go's runtime draws random numbers from a library that Wine 8 lacks.
if [ ! -e "$system/bcryptprimitives.dll" ]; then
	x86_64-w64-mingw32-gcc -shared -o "$system/bcryptprimitives.dll" -x c - -ladvapi32 <<-'END'
		#include <windows.h>
		BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
		__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
	END
fi

exec "$@"
