name: parity
on: [push, pull_request]
permissions:
  contents: read
env:
  PARITY_GIT: ${{ vars.PARITY_GIT }}
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$PARITY_GIT" parity-runner
      - run: parity run --html parity.html
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: parity-report
          path: parity.html
