name: parity
on: [push, pull_request]
permissions:
  contents: read
env:
  PARITY_GIT: ${{ vars.PARITY_GIT }}
jobs:
  swift:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$PARITY_GIT" parity-runner
      - run: parity run --engine swift
  ports:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$PARITY_GIT" parity-runner
      - run: parity run --without swift
