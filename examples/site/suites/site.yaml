cases:
  - name: "{book}"
    matrix: { book: [garden, kitchen] }
compare:
  rules:
    - { file: index.json, json: true }
    - { file: build.log, ignore: true }
