#!/usr/bin/env bash
# Sets up what the tests need and runs them. Arguments go to `cargo test`.
set -euo pipefail
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

need_cargo_and_node
need_swift
need python3 python3
need cc build-essential
need java default-jdk-headless
need javac default-jdk-headless
need ps procps
[[ $OSTYPE != linux* || -e /usr/share/i18n/locales/da_DK ]] || need /usr/sbin/locale-gen locales
need chromium chromium
need_node_modules

# Many tests wait for a timeout, so one more than there are cores keeps the cores busy.
export RUST_TEST_THREADS=${RUST_TEST_THREADS:-$(($(getconf _NPROCESSORS_ONLN) + 1))}

cd "$root"
exec cargo test --workspace --locked "$@"
