# Builds the packages for each system, and keeps them as an artifact. It publishes nothing.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pip install -r packaging/requirements.txt
      # Zig links against an old glibc, so that the program starts on older systems than the runner's.
      - if: runner.os == 'Linux'
        run: |
          pip install ziglang==0.15.2
          scripts/package.sh --zig --compatibility manylinux_2_17
      - if: runner.os != 'Linux'
        run: scripts/package.sh
        env:
          # Windows has no C runtime of Visual Studio's until some program installs it.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      - if: runner.os != 'Windows'
        run: scripts/check-packages.sh
      - run: sed 's|  |  dist/|' dist/SHA256SUMS > pins
      - uses: ./.github/actions/setup-parity
        with:
          pins: pins
      - run: parity init node python && parity run
        working-directory: ${{ runner.temp }}
      - uses: actions/upload-artifact@v7
        with:
          name: built-on-${{ matrix.runner }}
          # The files that list the others are made again below.
          path: |
            dist/*.whl
            dist/*.tar.gz
            dist/parity-runner-*-*-*.tgz
  gather:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: built-on-*
          merge-multiple: true
          path: dist
      - run: scripts/package.sh --gather
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: dist
