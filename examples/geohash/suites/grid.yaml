# Fails: some of these points lie on a border between cells, or on the edge of the map.
op: encode
golden: false
defaults: { length: 6 }
cases:
  - name: "{lat},{lon}"
    matrix:
      lat: { from: -90, to: 90, step: 5 }
      lon: { from: -180, to: 180, step: 5 }
