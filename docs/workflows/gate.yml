name: parity
on: [push, pull_request]
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup-parity
      - run: parity run --html parity.html
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: parity-report
          path: parity.html
