# shellcheck shell=bash
# What the scripts share. Sourced, and kept within the bash 3.2 of macOS.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/parity

say() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
}

# Exit 2 is "no verdict", as it is for `parity` itself.
die() {
  say "$@"
  exit 2
}

have() {
  command -v "$1" >/dev/null
}

need_cargo_and_node() {
  have cargo || die "cargo is not on PATH. Install Rust: https://rustup.rs"
  have node || die "node is not on PATH. Install Node 20 or later: https://nodejs.org"
}

# need PROGRAM DEBIAN_PACKAGE..
need() {
  have "$1" && return
  if [[ $EUID -ne 0 ]] || ! have apt-get; then
    die "$1 is not on PATH. Install it; on Debian: sudo apt-get install ${*:2}"
  fi
  say "$1 is missing, so installing ${*:2} with apt-get"
  { apt-get -qq update && DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${@:2}"; } >&2 ||
    die "could not install ${*:2}"
}

# need_conda FOLDER ARGUMENT..: installs packages from conda-forge into that folder of the cache.
need_conda() {
  [[ -e $cache/$1/finished ]] && return
  have micromamba || die "micromamba is not on PATH. This script needs it to install ${*:2}"
  say "installing ${*:2} into $cache/$1"
  rm -rf "${cache:?}/$1"
  micromamba create --quiet --yes --prefix "$cache/$1" --channel conda-forge "${@:2}" >&2 ||
    die "could not install ${*:2}"
  touch "$cache/$1/finished"
}

# Puts swiftc and swift on PATH, unpacking a toolchain first if there is none. Fails if it can't be had.
find_swift() {
  have swiftc && have swift && return
  [[ -x $cache/swift/bin/swiftc && -x $cache/swift/bin/swift ]] || "$root/scripts/debian-swift" "$cache/swift" >&2 || return
  export PATH=$cache/swift/bin:$PATH
}

need_swift() {
  find_swift || die "this needs Swift"
}

# need_venv PINS: sets `venv` to a folder with those Python packages. It is named after them, so a new pin gets a new one.
need_venv() {
  venv=$cache/venv-$(cksum <"$1" | cut -d ' ' -f 1)
  [[ -e $venv/finished ]] && return
  need python3 python3-venv
  say "installing $1 into $venv"
  python3 -m venv --clear "$venv" || die "could not make a venv. On Debian: sudo apt-get install python3-venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$1" || die "could not install $1"
  touch "$venv/finished"
}

need_node_modules() {
  [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] && return
  have npm || die "npm is not on PATH. It comes with Node: https://nodejs.org"
  (cd "$root" && npm ci --no-audit --no-fund --loglevel=error >&2) || die "npm ci failed"
}
