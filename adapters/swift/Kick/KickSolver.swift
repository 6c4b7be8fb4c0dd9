// Finds the launch that takes a shot to its aim.

import Foundation

extension Kick {
  private static let tolerance = 0.04
  private static let attempts = 20

  /// Aims a parabola at a mark, flies the real ball, and moves the mark by the miss.
  static func solve(_ shot: Shot, gustPhase: Double) throws -> Launch {
    var across = shot.aim
    var rise = shot.height - Ball.radius
    for _ in 0..<attempts {
      let range = (across * across + shot.distance * shot.distance).squareRoot()
      // A slower parabola stands in for drag, so that most first attempts land.
      let paceSquared = shot.pace * shot.pace * exp(-0.011 * range)
      let slant = (range * range + rise * rise).squareRoot()
      let sine = (gravity * range * range / paceSquared + rise) / slant
      if abs(sine) >= 1 { break }
      let launch = Launch(
        heading: atan2(across, shot.distance), elevation: (asin(sine) + atan(rise / range)) / 2)
      var ball = Ball(shot, gustPhase: gustPhase)
      ball.strike(launch)
      while ball.position.y < 0, ball.steps < longestFlight { ball.fly() }
      if ball.position.y < 0 { break }
      let landing = ball.crossing(0).place
      let missX = shot.aim - landing.x
      let missZ = shot.height - landing.z
      if missX * missX + missZ * missZ < tolerance * tolerance { return launch }
      across += missX
      rise += missZ
    }
    throw Failure("the aim is out of reach at this pace")
  }
}
