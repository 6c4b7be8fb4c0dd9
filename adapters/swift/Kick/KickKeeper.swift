// The keeper: a pair of gloves that moves in a plane just in front of the goal line.

import Foundation

extension Kick {
  struct Keeper {
    static let plane = -0.1

    private(set) var x = 0.0
    private(set) var z = 1.0
    private let skill: Double
    /// How far the keeper misreads the ball; drawn as the dive starts.
    private var error: (x: Double, z: Double)?

    init(rating: Double) {
      skill = rating / 100
    }

    /// Moves toward where the ball seems to be going, and returns that place as the dive starts.
    mutating func read(_ ball: Ball, _ random: inout SplitMix64) -> (x: Double, z: Double)? {
      let reacted = ball.time >= 0.28 - 0.12 * skill
      guard reacted, ball.position.y < Self.plane, ball.velocity.y > 0 else { return nil }
      let starts = error == nil
      let error = error ?? readingError(&random)
      self.error = error
      let (seen, ahead) = ball.crossing(Self.plane)
      let drop = 0.5 * gravity * ahead * ahead
      let targetX = clamp(seen.x + error.x, -3.4, 3.4)
      let targetZ = clamp(seen.z - drop + error.z, 0.3, 2.2)
      let (dx, dz) = (targetX - x, targetZ - z)
      let gap = (dx * dx + dz * dz).squareRoot()
      let stride = (4 + 3 * skill) * step
      let share = gap > stride ? stride / gap : 1
      x += dx * share
      z += dz * share
      return starts ? (targetX, targetZ) : nil
    }

    /// Plays a ball that has just reached the keeper's plane.
    func meet(_ ball: inout Ball, _ random: inout SplitMix64) -> (touch: Verdict?, gap: Double) {
      let (dx, dz) = (ball.position.x - x, ball.position.z - z)
      let gap = (dx * dx + dz * dz).squareRoot()
      if gap >= 0.7 { return (nil, gap) }
      if gap < 0.35, ball.speed < 18 + 10 * skill {
        ball.velocity = .zero
        return (.saved, gap)
      }
      let speed = ball.speed * (0.2 + 0.3 * random.fraction())
      let turn = 0.3 + 1.5 * random.fraction()
      let climb = 0.8 * random.fraction()
      let sideways = dx < 0 ? -speed : speed
      ball.velocity = Vector(sideways * sin(turn), -speed * cos(turn), speed * climb)
      return (.parried, gap)
    }

    /// Two normal deviates, by Box-Muller.
    private func readingError(_ random: inout SplitMix64) -> (x: Double, z: Double) {
      let clumsiness: Double = pow(1 - skill, 1.5)
      let spread = 0.25 + 0.45 * clumsiness
      let logarithm: Double = log(1 - random.fraction())
      let size = spread * (-2 * logarithm).squareRoot()
      let angle = 2 * Double.pi * random.fraction()
      return (size * cos(angle), 0.5 * size * sin(angle))
    }
  }
}
