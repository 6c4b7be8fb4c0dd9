// Kick's ops. The rules are in docs/kick.md.

func kickOps() -> [String: (Request, Printer) throws -> Void] {
  ["shot": Kick.shot, "keepers": Kick.keepers, "frames": Kick.frames]
}

/// The floating-point example game; a namespace, because both games share one module.
enum Kick {
  private static let penalties = 60
  private static let longestFrame = 0.1
  /// Without it, rounding leaves a 120 Hz frame just short of its fifth step.
  private static let slack = 1e-12

  static func shot(_ request: Request, _ out: Printer) throws {
    var play = try singlePlay(request, out)
    while !play.isOver { play.step() }
    out.line(play.report)
  }

  static func keepers(_ request: Request, _ out: Printer) throws {
    var shot = try request.input(Shot.self)
    let middle = try request.input(Zone.self).middle()
    let commentary = Commentary(out, timeline: false)
    let verdicts = try (0..<penalties).map { kick in
      var random = generator(seed: shot.seed, kick: kick)
      shot.aim = middle.aim + 2.6 * (random.fraction() - 0.5)
      shot.height = middle.height + 0.8 * (random.fraction() - 0.5)
      var play = try Play(shot, random, commentary)
      while play.verdict == nil { play.step() }
      return play.verdict
    }
    func count(_ kind: Verdict) -> Int { verdicts.filter { $0 == kind }.count }
    let (saved, parried, goals) = (count(.saved), count(.parried), count(.goal))
    let rate = exact(Double(100 * (saved + parried)) / Double(penalties), 1)
    out.line("save rate \(rate)%: saved \(saved), parried \(parried), goals \(goals)")
  }

  static func frames(_ request: Request, _ out: Printer) throws {
    let cycle = try request.input(Frames.self).cycle()
    var play = try singlePlay(request, out)
    var stepsByFrame: [Int] = []
    var accumulator = 0.0
    while !play.isOver {
      accumulator = min(accumulator + cycle[stepsByFrame.count % cycle.count], longestFrame)
      var steps = 0
      while accumulator >= step - slack, !play.isOver {
        play.step()
        accumulator -= step
        steps += 1
      }
      stepsByFrame.append(steps)
    }
    out.line(play.report)
    let first = stepsByFrame.prefix(5).map(String.init).joined(separator: " ")
    out.line("\(stepsByFrame.count) frames, first steps \(first)")
  }

  /// The generator of one kick of a match.
  private static func generator(seed: UInt64, kick: Int) -> SplitMix64 {
    var match = SplitMix64(seed: seed)
    var mixer = SplitMix64(seed: match.next() ^ UInt64(kick))
    return SplitMix64(seed: mixer.next())
  }

  private static func singlePlay(_ request: Request, _ out: Printer) throws -> Play {
    let shot = try request.input(Shot.self)
    let commentary = Commentary(out, timeline: true)
    return try Play(shot, generator(seed: shot.seed, kick: 0), commentary)
  }
}
