#!/usr/bin/env bash
# The gate: builds `parity` with the example Rust engine linked, and runs it on this repository's
# suites from any folder. Arguments go to `parity` (default: run); `-C DIR` selects another project.
set -euo pipefail
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

# Whether the arguments are about this repository's project, and not about another or none.
is_for_this_project() {
  case $1 in init | help) return 1 ;; esac
  local argument
  for argument; do
    case $argument in -C*) return 1 ;; esac
  done
}

# Whether they may start an engine. Nothing else is worth a download of Swift, or fails without it.
runs_engines() {
  case $1 in list | new | merge | compare | schema | completions | help) return 1 ;; esac
  local argument
  for argument; do
    case $argument in -h | --help | -V | --version) return 1 ;; esac
  done
}

[[ $# -gt 0 ]] || set -- run
need_cargo_and_node

if runs_engines "$@"; then
  if is_for_this_project "$@"; then
    # A failure suggests a `parity` command, which needs that program and this script's Swift.
    if ! have parity || ! have swiftc; then say "where a next step says \`parity\`, type $0"; fi
    if [[ " $* " != *" --without swift "* ]] && ! find_swift; then
      [[ ${CI:-false} == false ]] || die "no Swift, and in CI the gate must run every engine"
      say "no Swift, so running --without swift: the ports are checked against Swift's goldens"
      set -- "$@" --without swift
    fi
  else
    # If the other project needs Swift, `parity` reports the missing engine itself.
    find_swift || true
  fi
fi
if is_for_this_project "$@"; then set -- -C "$root" "$@"; fi

target=${CARGO_TARGET_DIR:-$root/target}
[[ -d $target/release ]] || say "building parity; the first build takes a few minutes"
cargo build --release --quiet --locked -p example-engines \
  --manifest-path "$root/Cargo.toml" --target-dir "$target" >&2 || die "the build failed"
exec "$target/release/example-engines" "$@"
