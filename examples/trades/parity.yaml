reference: python
engines:
  python:
    exec: python3 trades.py {seed} {days}
  node:
    exec: node trades.mjs {seed} {days}
