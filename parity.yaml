# The two example games, Rooms and Kick, in three languages.
reference: swift
engines:
  rust:
    linked: cargo run --release --quiet -p example-engines --
  swift:
    sources: [adapters/kits/ParityKit.swift, adapters/swift/**/*.swift]
    depends: []
    build: swiftc -O -wmo -swift-version 6 -o {out} {sources}
    version: swiftc --version
    serve: "{out}"
  node:
    serve: node adapters/node/serve.mjs
    version: node --version
