#!/usr/bin/env bash
# Installs the three libraries at their pinned versions, unless they are already here.
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")"

[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund --loglevel=error

if ! cmp -s requirements.txt .venv/requirements.txt; then
  python3 -m venv --clear .venv
  .venv/bin/pip install --quiet --disable-pip-version-check -r requirements.txt
  cp requirements.txt .venv/
fi

cargo build --quiet
