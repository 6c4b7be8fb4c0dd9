# The project's own tests, on each system.
name: test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: cargo test --locked --lib --test systems
      # Swift, Rust and Node against the goldens. These two runners come with Swift.
      - if: matrix.runner == 'ubuntu-24.04' || runner.os == 'macOS'
        run: scripts/parity.sh
      - if: matrix.runner == 'ubuntu-24.04-arm' || runner.os == 'Windows'
        run: cargo run --locked -- run --without swift

  # tests/cli needs Linux's tools, and the scripts install them from Debian's packages.
  everything:
    runs-on: ubuntu-24.04
    container: rust:1-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: |
          rustup component add clippy rustfmt
          apt-get update
          apt-get install --yes python3-venv
      - run: .ci/run
