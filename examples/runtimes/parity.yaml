# The JavaScript port of Rooms and Kick, in seven runtimes, against the goldens that Swift recorded.
engines:
  web:
    # A browser is served only this project's files, so the port is copied in.
    sources: [../../adapters/kits/parity-kit.mjs, ../../adapters/node/**/*.mjs]
    depends: []
    build:
      - mkdir -p {out}
      - cp -R ../../adapters/kits ../../adapters/node {out}
    javascript: "{out}/node/ops.mjs"
    runtimes: [node, bun, deno, jsc, spidermonkey, chromium, firefox]
    call:
      board: ops.board(input, out)
      game: ops.game(input, out)
      replay: ops.replay(input, out)
      splitmix64: ops.splitmix64(input, out)
      fnv1a: ops.fnv1a(input, out)
      shot: ops.shot(input, out)
      keepers: ops.keepers(input, out)
      frames: ops.frames(input, out)
