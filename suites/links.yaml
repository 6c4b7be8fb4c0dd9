# Rooms links that no game would write, links at the limits, and one state at every frame rate.
op: replay
golden: true
defaults: { board: study1, hz: 60 }
cases:
  - name: padded
    input: { link: "AAAACgUFAA==" }
    expect: ["study1 refused: not base64url"]
  - name: plain-base64
    input: { link: "AAAA+/UFAA" }
    expect: ["study1 refused: not base64url"]
  - name: space
    input: { link: "AAAAC gUFAA" }
    expect: ["study1 refused: not base64url"]
  - name: newline
    input: { link: "AAAACgUFAA\n" }
    expect: ["study1 refused: not base64url"]
  - name: accent
    input: { link: "AAAACgUFAé" }
    expect: ["study1 refused: not base64url"]
  - name: half-a-stroke
    input: { link: AAAACgUFAAAAAM }
    expect: ["study1 refused: cut short"]
  - name: last-letter-lost
    input: { link: AAAACgUFAAAAAMgJCQ }
    expect: ["study1 refused: cut short"]
  - name: one-letter
    input: { link: A }
    expect: ["study1 refused: cut short"]
  - name: stray-bits
    input: { link: AAAACgUFAB }
    expect: ["study1 refused: stray bits"]
  - name: backwards
    input: { link: AAAAyAkJAQAAAAoFBQA }
    expect: ["study1 refused: out of order"]
  - name: same-tick
    input: { link: AAAACgUFAAAAAAoJCQE }
    expect: ["study1 refused: out of order"]
  - name: at-the-time-limit
    input: { link: AAAcIAUFAA }
    expect: ["study1 refused: late"]
  - name: tick-with-top-bit
    input: { link: "-_8AAAUFAA" }
    expect: ["study1 refused: late"]
  - name: column-zero
    input: { link: AAAACgAFAA }
    expect: ["study1 refused: off the board"]
  - name: row-zero
    input: { link: AAAACgUAAA }
    expect: ["study1 refused: off the board"]
  - name: column-past-the-edge
    input: { link: AAAACjEFAA }
    expect: ["study1 refused: off the board"]
  - name: row-past-the-edge
    input: { link: AAAACgUlAA }
    expect: ["study1 refused: off the board"]
  - name: off-a-small-board
    input: { board: study2, link: AAAACiEFAA }
    expect: ["study2 refused: off the board"]
  - name: third-direction
    input: { link: AAAACgUFAg }
    expect: ["study1 refused: no such direction"]
  - name: stroke-after-the-win
    input:
      link: AAAAEBUPAAAAAF4XBQEAAABnFhkAAAABBiEBAAAAAQkqDAEAAAENDwgBAAABJgUFAA
    expect: ["study1 refused: after the end"]

  # Just inside the limits, so these are played.
  - name: first-tick-first-cell
    input: { link: AAAAAAEBAA }
  - name: last-tick-last-cell
    input: { link: AAAcHzAkAQ }
  - name: successive-ticks
    input: { link: AAAACgUFAAAAAAsJCQE }

  # Each group shares one last line: the frame rate changes only the number of frames.
  - name: win-at-30
    input:
      link: &win AAAAEBUPAAAAAF4XBQEAAABnFhkAAAABBiEBAAAAAQkqDAEAAAENDwgB
      hz: 30
    expect:
      - study1 frames74
      - &win-end study1 end won t294 filled1298 lines5 lives6 cs245 11424469348594318539 colours[1, 1, 1] largetrue
  - name: win-at-60
    input: { link: *win, hz: 60 }
    expect: [study1 frames147, *win-end]
  - name: win-at-120
    input: { link: *win, hz: 120 }
    expect: [study1 frames294, *win-end]
  - name: loss-at-30
    input:
      link: &loss AAAAgg8EAAAAAMclGwEAAADvBBABAAABNgsgAAAAAdIJGAAAAAI0BwQAAAACNSMVAQ
      hz: 30
    expect:
      - study1 frames146
      - &loss-end study1 end lost t584 filled0 lines0 lives0 cs486 11470208710282843659 colours[0, 0, 0] largetrue
  - name: loss-at-60
    input: { link: *loss, hz: 60 }
    expect: [study1 frames292, *loss-end]
  - name: loss-at-120
    input: { link: *loss, hz: 120 }
    expect: [study1 frames584, *loss-end]
  - name: paused-at-30
    input: { link: *win, hz: 30, until: 108 }
    expect:
      - study1 frames27
      - &paused-end study1 end unfinished t108 filled1056 lines1 lives6 cs90 1802281311968832829 colours[0, 0, 1] largetrue
  - name: paused-at-60
    input: { link: *win, hz: 60, until: 108 }
    expect: [study1 frames54, *paused-end]
  - name: paused-at-120
    input: { link: *win, hz: 120, until: 108 }
    expect: [study1 frames108, *paused-end]
