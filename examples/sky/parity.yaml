reference: c
engines:
  c:
    sources: sky.c
    depends: []
    build: cc -O2 -o {out} {sources} -lm
    exec: "{out} {latitude}"
  node:
    exec: node sky.mjs {latitude}
