#!/usr/bin/env bash
# Installs each package in dist/ outside the checkout, offline and with no Rust on PATH, and uses it.
set -euo pipefail
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

need python3 python3-venv
need pgrep procps

dist=$root/dist
[[ -e $dist/SHA256SUMS ]] || die "there are no packages. Run scripts/package.sh first"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# All that the installers and parity get to see.
mkdir bin
ln -s "$(node --print process.execPath)" bin/node
ln -s "$(python3 -c 'import sys; print(sys.executable)')" bin/python3
for tool in awk bash cat cp curl gzip mkdir mktemp mv npm openssl sh sleep tar tr; do
  ln -s "$(command -v "$tool")" bin/
done

as_a_user() {
  PATH=$work/bin "$@"
}

# exits CODE COMMAND..
exits() {
  local code=0
  as_a_user "${@:2}" >"$work/log" 2>&1 || code=$?
  [[ $code == "$1" ]] || die "\`${*:2}\` exited with $code, not $1: $(cat "$work/log")"
}

# carries_licences FOLDER
carries_licences() {
  cmp "$root/LICENSE-MIT" "$1/LICENSE-MIT"
  cmp "$root/LICENSE-APACHE" "$1/LICENSE-APACHE"
}

# ends PID: a process that was killed may take a moment, and may then be listed as a zombie.
ends() {
  for _ in 1 2 3 4 5; do
    [[ $(ps -o stat= -p "$1") == *[RSDT]* ]] || return 0
    sleep 1
  done
  return 1
}

# interrupt PARITY SIGNAL group|process: the run must end by that signal, and leave nothing running.
interrupt() {
  rm -f engine.pid
  exits 0 python3 - "$@" <<'PYTHON'
import os, signal, subprocess, sys, time

parity, name, target = sys.argv[1:]
number = signal.Signals[name]
run = subprocess.Popen([parity, "run"], start_new_session=True, stdin=subprocess.DEVNULL)
while not os.path.exists("engine.pid"):
    assert run.poll() is None, "it ended before its engine started"
    time.sleep(0.02)
(os.killpg if target == "group" else os.kill)(run.pid, number)
assert run.wait(timeout=10) == -number, run.returncode
PYTHON
  ends "$(cat engine.pid)" || die "$2 left the engine running"
  ! pgrep -f "$work/.*parity run" || die "$2 left parity running"
}

# check NAME PARITY
check() (
  say "checking the $1"
  mkdir "$work/project-$1"
  cd "$work/project-$1"
  SECONDS=0
  exits 0 "$2" init
  exits 0 "$2" run
  grep -q 'Parity holds: .* 2 engines' "$work/log" || die "the first run compared no two engines: $(cat "$work/log")"
  [[ $SECONDS -lt 10 ]] || die "init and run took $SECONDS seconds"

  rm -r suites/*
  echo 'cases: [{ name: one, expect: right }]' >suites/s.yaml
  echo 'engines: { a: { exec: sh engine.sh } }' >parity.yaml
  echo 'echo wrong' >engine.sh
  exits 1 "$2" run
  exits 2 "$2" run no-such-suite
  echo 'echo $$ >new.pid; mv new.pid engine.pid; exec sleep 60' >engine.sh
  interrupt "$2" SIGINT group
  interrupt "$2" SIGTERM process
)

# The setup action installs the archive.
sed "s|  |  $dist/|" "$dist/SHA256SUMS" >pins
exits 0 sh -c "RUNNER_OS=$(uname -s | sed s/Darwin/macOS/) RUNNER_ARCH=$(node --print process.arch) \
  RUNNER_TEMP=\$PWD GITHUB_PATH=\$PWD/path bash \"\$0\" pins" "$root/.github/actions/setup-parity/install.sh"
carries_licences "$(cat path)"
check archive "$(cat path)/parity"

exits 0 python3 -m venv venv
exits 0 venv/bin/pip install --no-index "$dist"/*.whl
carries_licences venv/lib/*/site-packages/parity_runner-*.dist-info/licenses
check wheel "$work/venv/bin/parity"

mkdir npm
cd npm
echo '{}' >package.json
# A colleague's package, for another system, must not get in the way.
mkdir ../other
echo '{ "name": "parity-runner-aix-ppc64", "version": "0.0.0", "os": ["aix"] }' >../other/package.json
exits 0 npm pack --offline --cache ../npm-cache --pack-destination ../other ../other
exits 0 npm install --offline --cache ../npm-cache --save-optional "$dist"/parity-runner-*-*-*.tgz ../other/*.tgz
exits 0 npm install --offline --cache ../npm-cache --save-dev "$dist"/parity-runner-[0-9]*.tgz
exits 0 npm ci --offline --cache ../npm-cache
for package in node_modules/parity-runner*; do
  carries_licences "$package"
done
check npm "$work/npm/node_modules/.bin/parity"
