
# Each engine is asked for the op `first`, which is this suite's name. They must all print
# the same lines, and those must be the lines that `parity bless` records in golden/.
golden: true
cases:
  - name: one
    input: {} # what your call needs, such as { aim: -5.5, seed: 7 }
