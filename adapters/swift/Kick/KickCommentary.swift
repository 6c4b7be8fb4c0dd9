// All that a kick prints: its timeline, and its trace.

extension Kick {
  static func point(_ coordinates: Double...) -> String {
    "(\(coordinates.map { exact($0, 2) }.joined(separator: ", ")))"
  }

  final class Commentary {
    private let out: Printer
    private let timeline: Bool
    /// Counts on from one kick to the next, so that a case's trace never repeats a step.
    private var steps = 0

    init(_ out: Printer, timeline: Bool) {
      self.out = out
      self.timeline = timeline
    }

    func strike(_ ball: Ball, elevation: Double) {
      guard timeline else { return }
      let speed = exact(ball.speed, 1)
      let degrees = exact(elevation * 180 / Double.pi, 1)
      let spin = [ball.spin.x, ball.spin.y, ball.spin.z].map { exact($0, 0) }.joined(
        separator: ", ")
      out.line("kick speed \(speed) m/s, elevation \(degrees)°, spin (\(spin))")
      event(ball, "strike \(speed) m/s")
    }

    func event(_ ball: Ball, _ text: String) {
      guard timeline else { return }
      let place = point(ball.position.x, ball.position.y, ball.position.z)
      out.line("  t=\(exact(ball.time, 3))  \(text)  at \(place)")
    }

    func endStep(_ ball: Ball, _ keeper: Keeper, _ random: SplitMix64) {
      steps += 1
      out.step(
        (
          step: steps, x: ball.position.x, y: ball.position.y, z: ball.position.z,
          vx: ball.velocity.x, vy: ball.velocity.y, vz: ball.velocity.z,
          spin: ball.spin.z, drag: ball.drag,
          keeper_x: keeper.x, keeper_z: keeper.z, random: random.state
        ))
    }
  }
}
