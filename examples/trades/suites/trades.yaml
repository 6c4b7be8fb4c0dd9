cases:
  - name: "seed-{seed}-days-{days}"
    matrix: { seed: [1, 7, 42], days: [30, 250] }
compare:
  rules:
    - { json: true }
    - { field: meta.took, ignore: true }
    - { field: "trades[*].profit", tolerance: { rel: 1e-9 } }
