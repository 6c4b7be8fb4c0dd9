#!/usr/bin/env bash
# Installs the JavaScript runtimes that are too large for scripts/test.sh, and tests them. Arguments go to `cargo test`.
set -euo pipefail
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

need_cargo_and_node
need python3 python3
need ps procps
need jsc libjavascriptcoregtk-4.0-bin
need js102 libmozjs-102-dev
need chromium chromium
have firefox || need firefox-esr firefox-esr
need_node_modules

cd "$root"
cargo test --workspace --locked --test runtimes "$@"
