# Three geohash libraries by different authors. None is the reference, so the odd one is outvoted.
engines:
  rust:
    linked: cargo run --quiet --
  node:
    serve: node encode.mjs
  python:
    batch: .venv/bin/python encode.py
    stdin: "{lat} {lon} {length}"
