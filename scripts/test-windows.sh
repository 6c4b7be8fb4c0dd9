#!/usr/bin/env bash
# Lints the code for Windows, builds it with MinGW, and runs its tests under Wine with Windows's Node and Python.
# Arguments go to `cargo test`, and then only the tests are run.
set -euo pipefail
source "$(dirname -- "${BASH_SOURCE[0]}")/cross.sh"

need wine wine wine64
need x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
need_conda windows-runtimes --platform win-64 nodejs=22.22.2 python=3.12

# Wine would offer to download .NET and a browser.
export WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
export WINEPATH="Z:$cache/windows-runtimes"
work=$(mktemp -d)
trap 'wineserver --kill || true; rm -rf "$work"' EXIT

if [[ ! -e $WINEPREFIX/finished ]]; then
  say "making a Windows folder for Wine in $WINEPREFIX"
  wine winecfg -v win10
  # Rust's `std` needs this library, which Wine 8 lacks.
  printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$WINEPREFIX/prng.def"
  x86_64-w64-mingw32-gcc -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" "$WINEPREFIX/prng.def"
  touch "$WINEPREFIX/finished"
fi

say "the tests, under Wine"
target=x86_64-pc-windows-gnu
CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine cross test $target -Zbuild-std=std --lib --test systems "$@"
[[ $# -eq 0 ]] || exit 0

say "clippy, for Microsoft's toolchain"
# Without its assembler, blake3 is all Rust.
cross clippy x86_64-pc-windows-msvc --features blake3/pure --lib --bins --test systems -- -D warnings

say "the gate's Rust engine, under Wine"
cross build $target -Zbuild-std=std --workspace --bins
built=$cross_target/$target/debug
parity=(wine "$built/parity.exe")
cd "$work"
check_rust_engine "['Z:$built/example-engines']"
