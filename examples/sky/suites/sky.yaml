cases:
  - name: "latitude-{latitude}"
    matrix: { latitude: [-33.9, 51.5, 78.2] }
compare:
  rules:
    - { match: "^sky ", columns: [kind, star, hour, alt, az] }
    - { field: alt, tolerance: { abs: 1e-9 } }
    - { field: az, tolerance: { abs: 1e-6, wrap: 360 } }
