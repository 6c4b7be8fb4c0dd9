#!/usr/bin/env bash
# Installs `parity` from `cargo package`'s archive and from a git URL, and with each starts a
# project outside the checkout.
set -euo pipefail
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

need_cargo_and_node
need_swift
need git git

# The compiled dependencies are reused, but target/debug/parity is left alone.
export CARGO_BUILD_BUILD_DIR=${CARGO_TARGET_DIR:-$root/target}
# Cargo files a build under its source's path, so a new path each time would pile them up.
work=$cache/install-$(cksum <<<"$root" | cut -d ' ' -f 1)
rm -rf "$work"
mkdir -p "$work"
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$work/target

# check NAME SOURCE..: SOURCE tells `cargo install` where the package is.
check() {
  say "installing from the $1"
  cargo install --quiet --debug --locked --root "$work/$1" "${@:2}"
  mkdir "$work/$1/project"
  (cd "$work/$1/project" && ../bin/parity init && ../bin/parity run)
}

cd "$work"
cargo package --quiet --locked --no-verify --allow-dirty --manifest-path "$root/Cargo.toml"
# Without -m the files would keep the archive's fixed date, and look unchanged to cargo.
for crate in target/package/*.crate; do
  tar -xzmf "$crate"
done
# No registry has the kit, so the lock file must lead to its archive.
kit=(--config "patch.crates-io.parity-kit.path='$(echo "$work"/parity-kit-*)'")
cargo update --quiet --offline --workspace "${kit[@]}" --manifest-path parity-runner-*/Cargo.toml
check archive "${kit[@]}" --path parity-runner-*/

# A repository of the working files, since the checkout may be shallow or have uncommitted changes.
git init --quiet --bare source.git
snapshot=(git -C "$root" --git-dir "$work/source.git" --work-tree .)
"${snapshot[@]}" add --all
"${snapshot[@]}" -c user.name=parity -c user.email= commit --quiet --no-gpg-sign --no-verify --message snapshot
check repository --git "file://$work/source.git" parity-runner
