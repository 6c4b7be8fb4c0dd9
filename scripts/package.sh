#!/usr/bin/env bash
# Writes this machine's archive, wheel and npm packages to dist/. Arguments go to `maturin build`.
# With --gather it builds nothing, and only renews the files that list the packages in dist/.
set -euo pipefail
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

need_cargo_and_node
have npm || die "npm is not on PATH. It comes with Node: https://nodejs.org"
need openssl openssl

cd "$root"
dist=$root/dist
version=$(cargo pkgid --package parity-runner)
version=${version##*[@#]}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# start_package FOLDER: makes it, with what every package holds.
start_package() {
  mkdir "$1"
  cp README.md LICENSE-APACHE LICENSE-MIT "$1"
}

# pack_for_npm FOLDER KEY=VALUE..
pack_for_npm() (
  cd "$1"
  npm pkg set version="$version" "${@:2}"
  npm pack --loglevel=error --pack-destination "$dist" >/dev/null
)

build_wheel() {
  if ! have maturin; then
    need_venv packaging/requirements.txt
    PATH=$PATH:$venv/bin
  fi
  maturin build --release --locked --out "$dist" "$@" || die "maturin failed"
}

# The program comes out of the wheel, so that every package holds the same bytes.
pack_program() {
  local os cpu
  os=$(node --print process.platform)
  cpu=$(node --print process.arch)
  python3 -m zipfile --extract "$dist"/*.whl "$work/wheel"
  local program=("$work"/wheel/*.data/scripts/parity*)
  chmod +x "${program[@]}"

  local archive=parity-$version-$os-$cpu
  start_package "$work/$archive"
  cp "${program[@]}" "$work/$archive"
  tar -C "$work" -czf - "$archive" >"$dist/$archive.tar.gz"

  echo '{}' >"$work/$archive/package.json"
  pack_for_npm "$work/$archive" name="parity-runner-$os-$cpu" "os[]=$os" "cpu[]=$cpu" license="MIT OR Apache-2.0" \
    description="The program of parity-runner for $os on $cpu"
}

# It names only packages that are in dist/. npm would look any other up in a registry, where the name isn't ours.
pack_launcher() {
  start_package "$work/launcher"
  cp packaging/npm/* "$work/launcher"
  local file settings=()
  for file in "$dist"/parity-runner-*-*-"$version".tgz; do
    [[ -e $file ]] || die "dist/ has no npm package that holds the program"
    settings+=("optionalDependencies.$(basename "$file" "-$version.tgz")=$version")
  done
  pack_for_npm "$work/launcher" "${settings[@]}"
}

list_checksums() (
  cd "$dist"
  openssl dgst -sha256 -r parity* | sed 's/ \*/  /' >SHA256SUMS
)

if [[ ${1:-} != --gather ]]; then
  rm -rf "$dist"
  build_wheel "$@"
  pack_program
fi
pack_launcher
list_checksums
say "wrote to $dist:"
ls "$dist"
