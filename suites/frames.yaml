# One parried kick of the Kick example (docs/kick.md), at each frame rate. Only the last line,
# which counts frames and steps, differs from case to case.
op: frames
golden: true
defaults: { aim: 1.8, keeper: 60, seed: 11, playback: 1 }
cases:
  - name: 30-hz
    input: { rates: [30] }
  - name: 60-hz
    input: { rates: [60] }
  - name: 120-hz
    input: { rates: [120] }
  # A frame of 1/200 s is 0.3 of one at 60 Hz.
  - name: uneven
    input: { rates: [60, 120, 37, 200, 90] }
  - name: replay
    input: { rates: [120], playback: 0.45 }
  # Each frame is longer than the accumulator's cap.
  - name: stalled
    input: { rates: [4] }
