# shellcheck shell=bash
# What the scripts that build for other systems share. Sourced. They run on Debian 12, on x86-64.

source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

# The newest Rust for which conda-forge has all these targets.
rust_version=1.94.0
cross_rust=$cache/rust-$rust_version
cross_target=${CARGO_TARGET_DIR:-$root/target}/cross
parity=()

need cc build-essential
need_conda "rust-$rust_version" "rust=$rust_version" rust-src \
  rust-std-{aarch64-apple-darwin,aarch64-unknown-linux-gnu,x86_64-pc-windows-msvc}

# cross COMMAND TARGET ARGUMENT..: runs cargo. Builds take longer than tests, so only the example engine is optimised.
cross() {
  # Windows needs RUSTC_BOOTSTRAP to build `std`. All get it, or each would build the macros again.
  PATH=$cross_rust/bin:$PATH RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=$cross_target \
    cargo "$1" --locked --quiet --config 'profile.dev.package."*".opt-level=0' \
    --config profile.dev.package.example-engines.opt-level=3 --target "$2" "${@:3}"
}

# expect CODE TEXT ARGUMENT..: runs the command in the array `parity`, which must end with that code and print that text.
expect() {
  local code=0
  say "parity ${*:3}"
  "${parity[@]}" "${@:3}" 2>&1 | cat >printed || code=$?
  tail -n 1 printed
  [[ $code -eq $1 ]] && grep -qF -- "$2" printed && return
  cat printed
  say "it ended with $code, and was to end with $1 and print: $2"
  exit 1
}

# check_rust_engine COMMAND: runs a copy of the gate in this folder, with the engine that the command starts.
check_rust_engine() {
  cp -R "$root"/{suites,golden} .
  awk -v command="$1" '/ linked: / { $0 = "    linked: " command } 1' "$root/parity.yaml" >parity.yaml
  expect 0 'Parity holds' run --engine rust
  sed -i 's/^| result: wide/| result: goal/' golden/kicks.txt
  expect 1 'DIFFER kicks/wide-left' run --engine rust kicks/wide-left
}

cd "$root" || exit
