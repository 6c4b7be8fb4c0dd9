# Whole games of Rooms, event by event: wins, losses and unfinished ones.
op: game
golden: true
defaults: { board: study1 }
cases:
  - name: out-of-time
    input: { link: "" }
  - name: before-the-first-tick
    input: { link: "", until: 0 }
  - name: no-life-lost
    input:
      link: AAAAEBUPAAAAAF4XBQEAAABnFhkAAAABBiEBAAAAAQkqDAEAAAENDwgB
  - name: out-of-lives
    input:
      link: AAAAgg8EAAAAAMclGwEAAADvBBABAAABNgsgAAAAAdIJGAAAAAI0BwQAAAACNSMVAQ
  - name: stroke-on-a-wall
    input:
      board: study3
      link: AAAAFQcKAAAAAIUdAwEAAADlDg4AAAAA6RkXAAAAAOoHAgEAAAFaBAIBAAABYxsCAQ
      until: 900
  # One line stops at another that is still growing.
  - name: lines-meet
    input:
      board: study4
      link: AAAAMxwEAAAAAOAQFQAAAAElEwEBAAABMRwDAQAAAXEfDwEAAAGYAxEBAAABmxIGAA
      until: 900
  - name: line-in-a-filled-room
    input:
      board: study3
      link: AAAAFxEXAQAAAJQKCQEAAADzIBMAAAABSRcQAQAAAVASEgAAAAFbFA8BAAABvh8CAA
      until: 900
  # Tells the order of the two checks on a line.
  - name: hit-as-the-line-stops
    input:
      link: AAAAiyshAAAAAJEvEAAAAAD2FwkBAAABAAMOAAAAAQwJIAAAAAFjIx4BAAABrxwVAA
      until: 900
  - name: two-hits-in-one-tick
    input:
      board: study8
      link: AAAAkw4HAQAAAR4OGAEAAAF3DA4BAAAB2wIJAQAAAd0WEgEAAAKFCA0BAAAChgQWAA
      until: 900
  - name: exactly-three-quarters
    input:
      board: study9
      link: AAAAFxshAAAAAJkrIgEAAADeIQ0BAAABRRIVAQAAAeIVFQAAAAJAFgIA
  # Strokes at random times and places.
  - name: "{id}"
    rows: { file: games.csv, strings: [link] }
