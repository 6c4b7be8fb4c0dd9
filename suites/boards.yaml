# The Rooms board of each day of a leap year.
op: board
golden: true
cases:
  - name: "{board}"
    matrix:
      board: { from: 2028-01-01, to: 2028-12-31 }
