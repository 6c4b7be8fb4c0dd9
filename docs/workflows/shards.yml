name: parity
on: [push, pull_request]
permissions:
  contents: read
env:
  PARITY_GIT: ${{ vars.PARITY_GIT }}
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$PARITY_GIT" parity-runner
      - run: parity run --shard ${{ matrix.shard }}/${{ strategy.job-total }} --json shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
  verdict:
    needs: shard
    # A skipped job counts as a passed check, so this one runs whatever became of the shards.
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$PARITY_GIT" parity-runner
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: parity merge shard-*.json --html parity.html
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: parity-report
          path: parity.html
