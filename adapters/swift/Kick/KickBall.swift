// The ball: its flight through the air, and its rebounds from the grass and the frame.

import Foundation

extension Kick {
  typealias Vector = SIMD3<Double>

  static let step = 1.0 / 600
  static let gravity = 9.81
  /// The axes of the posts and of the bar.
  static let post = 3.72
  static let bar = 2.5
  /// No ball stays in play for more steps than this.
  static let longestFlight = 2400

  static func clamp(_ value: Double, _ low: Double, _ high: Double) -> Double {
    min(max(value, low), high)
  }

  /// Written out, because `sum()` promises no order of addition.
  private static func dot(_ a: Vector, _ b: Vector) -> Double {
    a.x * b.x + a.y * b.y + a.z * b.z
  }

  struct Launch {
    let heading, elevation: Double
  }

  struct Ball {
    static let radius = 0.11
    /// The air's density times the ball's cross-section, over twice its mass.
    private static let air = 0.053
    private static let lift = 0.005
    private static let topspin = 4.5
    private static let spinKept = 0.9997
    /// The ball's radius plus the frame's.
    private static let frameContact = 0.17

    var position: Vector
    var velocity = Vector.zero
    private(set) var spin = Vector.zero
    /// The share of its speed that the ball was losing each second, at the latest step.
    private(set) var drag = 0.0
    /// Steps since the strike.
    private(set) var steps = 0
    let shot: Shot
    private let gustPhase: Double
    private let dragCoefficient: Double

    var time: Double { Double(steps) * step }
    var speed: Double { dot(velocity, velocity).squareRoot() }

    init(_ shot: Shot, gustPhase: Double) {
      position = Vector(0, -shot.distance, Self.radius)
      self.shot = shot
      self.gustPhase = gustPhase
      dragCoefficient = 0.25 * pow(shot.pace / 25, -0.2)
    }

    mutating func strike(_ launch: Launch) {
      let level = shot.pace * cos(launch.elevation)
      velocity.x = level * sin(launch.heading)
      velocity.y = level * cos(launch.heading)
      velocity.z = shot.pace * sin(launch.elevation)
      spin.x = -Self.topspin * cos(launch.heading)
      spin.y = Self.topspin * sin(launch.heading)
      spin.z = -6 * (shot.bend * 10).rounded()
    }

    mutating func fly() {
      var air = velocity
      if shot.wind != 0 {
        let swell: Double = sin(7 * time + gustPhase)
        air.x -= shot.wind * (1 + 0.5 * swell)
      }
      drag = Self.air * dragCoefficient * dot(air, air).squareRoot()
      var swerve = Vector.zero
      swerve.x = spin.y * air.z - spin.z * air.y
      swerve.y = spin.z * air.x - spin.x * air.z
      swerve.z = spin.x * air.y - spin.y * air.x
      var acceleration = Self.lift * swerve - drag * air
      acceleration.z -= gravity
      velocity += acceleration * step
      position += velocity * step
      spin *= Self.spinKept
      steps += 1
    }

    /// Returns the downward speed of a bounce; a ball that only rolls has none.
    mutating func bounce() -> Double? {
      guard position.z < Self.radius, velocity.z < 0 else { return nil }
      let impact = -velocity.z
      position.z = Self.radius
      velocity.z = 0.6 * impact
      guard impact >= 1 else { return nil }
      velocity.x *= 0.8
      velocity.y *= 0.8
      return impact
    }

    /// Rebounds from the nearest point of the frame, and returns the part that was hit.
    mutating func hitFrame() -> Verdict? {
      let isPost = abs(position.x) - post > position.z - bar
      let onPost = Vector(position.x < 0 ? -post : post, 0, min(position.z, bar))
      let onBar = Vector(clamp(position.x, -post, post), 0, bar)
      let gap = position - (isPost ? onPost : onBar)
      let approach = dot(velocity, gap)
      guard dot(gap, gap) < Self.frameContact * Self.frameContact, approach < 0 else { return nil }
      let push = 1.7 * approach / dot(gap, gap)
      velocity -= push * gap
      return isPost ? .post : .bar
    }

    /// Where the ball's present line of flight meets the plane at `y`, and how many seconds ahead.
    func crossing(_ y: Double) -> (place: Vector, ahead: Double) {
      let ahead = (y - position.y) / velocity.y
      return (position + velocity * ahead, ahead)
    }
  }
}
