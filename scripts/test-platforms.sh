#!/usr/bin/env bash
# Tests the runtimes, compilers and systems that are too large for scripts/test.sh. Each script installs what it needs.
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")"

./test-runtimes.sh
./test-kits.sh
./test-windows.sh
./test-arm.sh
./link-macos.sh
