# Timelines of the Kick example (docs/kick.md).
op: shot
golden: true
defaults: { height: 0.8, pace: 28, bend: 0, distance: 11, wind: 0, keeper: 50 }
cases:
  - name: low-corner
    input: { aim: 2.9, height: 0.2, seed: 1 }
  - name: top-corner
    input: { aim: -3.2, height: 2.2, pace: 31, wind: -6, keeper: 100, seed: 2 }
  - name: post
    input: { aim: 3.7, height: 1.2, seed: 3 }
  # The ball meets the post and the keeper in one step, so the order of the two checks shows.
  - name: post-and-gloves
    input: { aim: -3.6, height: 1.2, pace: 21, keeper: 100, seed: 2 }
  - name: bar
    input: { aim: 0.5, height: 2.52, seed: 5 }
  - name: over-the-bar
    input: { aim: 1, height: 3.2, seed: 6 }
  # The side spin is minus zero, and the ball crosses at -5.585, a tie at two places.
  - name: wide-left
    input: { aim: -5.5, seed: 7 }
  # This bend is -8.5 notches: a negative half.
  - name: bent
    input: { aim: -3.2, height: 1.8, bend: -0.85, distance: 18, keeper: 20, seed: 8 }
  - name: from-25-metres
    input: { aim: 3, height: 2, pace: 33, bend: 1, distance: 25, wind: 6, seed: 9 }
  - name: saved
    input: { aim: 0.5, pace: 20, keeper: 90, seed: 10 }
  - name: parried
    input: { aim: 1.8, keeper: 60, seed: 11 }
  - name: beaten
    input: { aim: -2.5, keeper: 70, seed: 12 }
  # The ball is past before the keeper can react.
  - name: point-blank
    input: { aim: 2.5, pace: 35, distance: 5, keeper: 0, seed: 13 }
