# Passes: no city lies on the border between two cells.
op: encode
golden: false
defaults: { length: 6 }
cases:
  - { name: anchorage, input: { lat: 61.2181, lon: -149.9003 } }
  - { name: auckland, input: { lat: -36.8485, lon: 174.7633 } }
  - { name: london, input: { lat: 51.5074, lon: -0.1278 } }
  - { name: nairobi, input: { lat: -1.2921, lon: 36.8219 } }
  - { name: tokyo, input: { lat: 35.6762, lon: 139.6503 } }
  - { name: ushuaia, input: { lat: -54.8019, lon: -68.303 } }
