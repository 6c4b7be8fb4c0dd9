# Three geohash libraries by different authors. None is the reference, so the odd one is outvoted.
engines:
  rust:
    linked: cargo run --quiet --
  node:
    javascript: ngeohash
    call: encode(lat, lon, length)
  python:
    python: pygeohash
    call: encode(lat, lon, length)
    env: { PATH: ".venv/bin:${PATH}" }
