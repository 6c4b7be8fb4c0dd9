  # A case for every combination of lists and ranges:
  # - name: "seed-{seed}-level-{level}"
  #   matrix:
  #     seed: { from: 1, to: 100 }
  #     level: [easy, hard]

  # A case for each row of a table beside this file:
  # - name: "row-{row}"
  #   rows: cases.csv

  # A case for each file, with the inputs `path` and `stem`:
  # - name: "{stem}"
  #   files: corpus/*.txt
