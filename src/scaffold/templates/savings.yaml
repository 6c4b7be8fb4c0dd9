
# Each engine is asked for the op `savings`, which is this suite's name. They must
# all print the same lines, and those must be the lines of `expect`.
defaults: { start: 100, rate: 0.05 }
cases:
  - name: two-years
    input: { years: 2 }
    expect: ["balance 110.25"]
  - name: ten-years
    input: { years: 10 }
    expect: ["balance 162.89"]
  # 101.505 is a tie. parity does the rounding, so every engine rounds it alike.
  - name: half-a-cent
    input: { start: 100.5, rate: 0.01, years: 1 }
    expect: ["balance 101.50"]
