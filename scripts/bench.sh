#!/usr/bin/env bash
# Times parity side by side with its peers. Arguments pick the rows whose names hold them.
set -euo pipefail
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

need_cargo_and_node
need_swift
need cc build-essential
need jq jq

cd "$root"
cargo build --release --quiet --locked -p example-engines
exec cargo bench --quiet --locked --bench speed -- "$@"
