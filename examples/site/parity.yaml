reference: python
engines:
  python:
    exec: python3 build.py notes/{book} {tmp}
    outputs: "{tmp}"
  node:
    exec: node build.mjs notes/{book} {tmp}
    outputs: "{tmp}"
