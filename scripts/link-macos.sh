#!/usr/bin/env bash
# Compiles and links the program, its tests and the preloaded maths library for macOS. Nothing can be run here.
set -euo pipefail
source "$(dirname -- "${BASH_SOURCE[0]}")/cross.sh"

need_conda zig-0.15.2 zig=0.15.2
zig=$cache/zig-0.15.2
tools=$cross_rust/lib/rustlib/x86_64-unknown-linux-gnu/bin
target=aarch64-apple-darwin
export ZIG_GLOBAL_CACHE_DIR=$cache/zig-cache ZIG_LOCAL_CACHE_DIR=$cache/zig-cache

# stub PATH INSTALL_NAME: writes a library of the SDK that has no symbols.
stub() {
  mkdir -p "$(dirname -- "$SDKROOT$1")"
  printf -- '--- !tapi-tbd\ntbd-version: 4\ntargets: [ arm64-macos ]\ninstall-name: %s\n...\n' "$2" >"$SDKROOT$1.tbd"
}

# require_format FILE FORMAT
require_format() {
  "$tools/llvm-objdump" --macho --private-header "$1" | tr -s ' ' | grep -F "$2" || die "$1 is no $2"
}

# Apple's SDK is only for Macs. Zig has the list of libSystem's symbols, and the other libraries are left empty.
export SDKROOT=$cache/MacOSX.sdk
stub /usr/lib/libiconv /usr/lib/libiconv.2.dylib
for framework in CoreFoundation CoreServices; do
  folder=/System/Library/Frameworks/$framework.framework
  stub "$folder/$framework" "$folder/Versions/A/$framework"
done
for library in System c m; do
  cp "$zig/lib/zig/libc/darwin/libSystem.tbd" "$SDKROOT/usr/lib/lib$library.tbd"
done

say "linking the program and its tests for $target"
export CARGO_TARGET_AARCH64_APPLE_DARWIN_LINKER=rust-lld
export CARGO_TARGET_AARCH64_APPLE_DARWIN_RUSTFLAGS='-D warnings -C link-arg=-undefined -C link-arg=dynamic_lookup'
cross build $target --features blake3/pure --bins --test cli --test systems
program=$cross_target/$target/debug/parity
require_format "$program" 'MH_MAGIC_64 ARM64 ALL 0x00 EXECUTE'

# Only the two frameworks' symbols, which `--watch` uses, may be left for the Mac to find.
"$tools/llvm-nm" -m --undefined-only "$program" >"$program.symbols"
if grep 'dynamically looked up' "$program.symbols" | grep -vE ' _k?(CF|FSEvent)'; then
  die "macOS has none of those symbols"
fi

say "linking the preloaded library"
source=src/engine/maths/preload.c
options=(-fPIC -O1 -fno-builtin -Wall -Werror)
for architecture in aarch64 x86_64; do
  library=$cross_target/preload-$architecture.dylib
  "$zig/bin/zig" cc -target "$architecture-macos" -shared "${options[@]}" -o "$library" $source -lm
  require_format "$library" DYLIB
done
# Only Apple's linker can link arm64e.
"$zig/bin/zig" clang -target arm64e-apple-macos11 -nostdinc -isystem "$zig/lib/zig/include" \
  -isystem "$zig/lib/zig/libc/include/any-macos-any" -c "${options[@]}" -o "$cross_target/preload-arm64e.o" $source
require_format "$cross_target/preload-arm64e.o" 'ARM64 E'
