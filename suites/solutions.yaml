# A winning Rooms link for each of 563 days. adapters/rust/examples/solve.rs writes the table.
# `expect` holds each to its win, so that a new golden can't record a link that has stopped winning.
op: replay
golden: true
cases:
  - name: "{board}"
    rows: { file: solutions.csv, strings: [link] }
    expect: ["{board} {end}"]
