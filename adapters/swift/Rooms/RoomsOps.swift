/// Rooms, an example puzzle in integers. `docs/rooms.md` has its rules and ops.
func roomsOps() -> [String: (Request, Printer) throws -> Void] {
  [
    "board": printBoard,
    "game": { try Run.answer($0, $1, withEvents: true) },
    "replay": { try Run.answer($0, $1, withEvents: false) },
    "splitmix64": printDraws,
    "fnv1a": printHash,
  ]
}

private func printBoard(_ request: Request, _ out: Printer) throws {
  struct Input: Decodable { let board: String }
  let name = try request.input(Input.self).board
  let board = try Board(name: name)
  let dots = board.dots.map { "(\($0.x),\($0.y),\($0.vx),\($0.vy))" }.joined()
  out.line("\(name) large\(board.large) dots \(dots) random\(board.random.state)")
}

private func printDraws(_ request: Request, _ out: Printer) throws {
  struct Input: Decodable { let seed: WideInteger }
  var random = SplitMix64(seed: try request.input(Input.self).seed.unsigned)
  for _ in 0..<5 { out.line("\(random.next())") }
}

private func printHash(_ request: Request, _ out: Printer) throws {
  struct Input: Decodable { let text: String }
  let hex = String(fnv1a(try request.input(Input.self).text.utf8), radix: 16)
  out.line(String(repeating: "0", count: 16 - hex.count) + hex)
}

private struct Run: Decodable {
  let board, link: String
  /// Doubles, because JavaScript can't tell `60.0` from `60`, and the ports must agree.
  let until, hz: Double?

  static func answer(_ request: Request, _ out: Printer, withEvents: Bool) throws {
    let run = try request.input(Run.self)
    do {
      try run.play(out, withEvents: withEvents)
    } catch let refusal as Link.Refusal {
      out.line("\(run.board) refused: \(refusal.rawValue)")
    }
  }

  private func play(_ out: Printer, withEvents: Bool) throws {
    let lastTick = try Self.whole("until", until, in: 0...Game.timeLimit)
    let rate = try Self.whole("hz", hz, in: 1...Board.ticksPerSecond)
    var game = Game(board: try Board(name: board))
    var strokes = try Link.read(link, on: game.board)[...]
    out.step(Self.state(of: game))
    var running: Bool { !game.over && game.tick < lastTick }
    var (frames, owed) = (0, 0)
    while running {
      frames += 1
      owed += Board.ticksPerSecond
      while owed >= rate && running {
        owed -= rate
        game.step(strokes.first?.tick == game.tick ? strokes.popFirst() : nil)
        if withEvents {
          for event in game.events { out.line("\(board) t\(game.tick) \(event)") }
        }
        out.step(Self.state(of: game))
      }
    }
    if game.over && !strokes.isEmpty { throw Link.Refusal.afterTheEnd }
    if hz != nil { out.line("\(board) frames\(frames)") }
    out.line("\(board) \(game.summary)")
  }

  /// An optional input that defaults to its highest value.
  private static func whole(_ key: String, _ value: Double?, in range: ClosedRange<Int>) throws
    -> Int
  {
    guard let value else { return range.upperBound }
    guard let whole = Int(exactly: value), range.contains(whole) else {
      throw Failure("\(key) must be a whole number from \(range.lowerBound) to \(range.upperBound)")
    }
    return whole
  }

  /// What a trace shows.
  private static func state(of game: Game) -> [String: Any] {
    let lines = game.growing.map { "\($0.first)..\($0.last)" }.joined(separator: ",")
    var state: [String: Any] = [
      "step": game.tick, "growing": "[\(lines)]", "lives": game.lives, "filled": game.filled,
      "random": game.board.random.state,
    ]
    for (n, dot) in game.board.dots.enumerated() {
      for (name, value) in ["x": dot.x, "y": dot.y, "vx": dot.vx, "vy": dot.vy] {
        state["\(name)\(n)"] = value
      }
    }
    return state
  }
}
