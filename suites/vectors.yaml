# Published test values of the generator and the hash that the example games rest on.
op: fnv1a
golden: true
cases:
  - name: splitmix64-small-seed
    op: splitmix64
    input: { seed: 1234567 }
    expect:
      - "6457827717110365317"
      - "3203168211198807973"
      - "9817491932198370423"
      - "4593380528125082431"
      - "16408922859458223821"
  - name: splitmix64-wide-seed
    op: splitmix64
    input: { seed: 1477776061723855037 }
    expect:
      - "1985237415132408290"
      - "2979275885539914483"
      - "13511426838097143398"
      - "8488337342461049707"
      - "15141737807933549159"
  - name: fnv1a-empty
    input: { text: "" }
    expect: ["cbf29ce484222325"]
  - name: fnv1a-a
    input: { text: a }
    expect: ["af63dc4c8601ec8c"]
  - name: fnv1a-foobar
    input: { text: foobar }
    expect: ["85944171f73967e8"]
