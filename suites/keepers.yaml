# Save rates in the Kick example (docs/kick.md): 60 penalties a case, 3,600 in all.
op: keepers
golden: true
defaults: { seed: 2028 }
cases:
  - name: "rating-{keeper}-{zone}-pace-{pace}"
    matrix:
      keeper: [10, 30, 50, 70, 90, 100]
      zone: [low-left, high-left, centre, low-right, high-right]
      pace: [22, 28]
