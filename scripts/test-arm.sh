#!/usr/bin/env bash
# Builds for Linux on Arm, and runs the gate's Rust engine and `compare` under QEMU.
set -euo pipefail
source "$(dirname -- "${BASH_SOURCE[0]}")/cross.sh"

need aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross
need qemu-aarch64 qemu-user

target=aarch64-unknown-linux-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc QEMU_LD_PREFIX=/usr/aarch64-linux-gnu

say "building for $target"
cross build $target --workspace --bins
built=$cross_target/$target/debug
parity=(qemu-aarch64 "$built/parity")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
check_rust_engine "[qemu-aarch64, '$built/example-engines']"

# The files are long enough for the vector instructions that search text.
echo 'compare: { rules: [{ match: "^moon", tolerance: { abs: 0.01 } }] }' >rules.yaml
{ seq 100000 && printf '%s\n' '{2.6749999999999994:.2} {0.125:.2} -0.0' 'moon 1.015'; } >a.txt
{ seq 100000 && printf '%s\n' '2.68 0.13 0.0' 'moon 1.019'; } >b.txt
expect 0 'worst gap 0.004' compare --rules rules.yaml a.txt b.txt
expect 1 'line 100002' compare a.txt b.txt
