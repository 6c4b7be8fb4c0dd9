// One kick, a step at a time, from the resting ball to the dead one.

import Foundation

extension Kick {
  enum Verdict: String {
    case goal, wide, over, post, bar, saved, parried, short
  }

  struct Play {
    private static let stepsAfterVerdict = 600
    /// Here the whole ball is over the whole line.
    private static let line = 0.17
    private static let net = 2.0
    private static let boards = 3.5

    private(set) var isOver = false
    private(set) var verdict: Verdict?
    private var touch: Verdict?
    private var restingSteps = 300
    private var lastStep = longestFlight
    private let launch: Launch
    private var ball: Ball
    private var keeper: Keeper
    private var random: SplitMix64
    private let commentary: Commentary

    /// The last line of a timeline.
    var report: String { "result: \(verdict?.rawValue ?? "undecided")" }

    private var inGoal: Bool {
      abs(ball.position.x) < post && ball.position.y < Self.net && ball.position.z < bar
    }

    init(_ shot: Shot, _ random: SplitMix64, _ commentary: Commentary) throws {
      self.random = random
      let gustPhase = 2 * Double.pi * self.random.fraction()
      launch = try solve(shot, gustPhase: gustPhase)
      ball = Ball(shot, gustPhase: gustPhase)
      keeper = Keeper(rating: shot.keeper)
      self.commentary = commentary
    }

    mutating func step() {
      if restingSteps == 0 {
        advance()
      } else {
        restingSteps -= 1
        if restingSteps == 0 {
          ball.strike(launch)
          commentary.strike(ball, elevation: launch.elevation)
        }
      }
      commentary.endStep(ball, keeper, random)
    }

    private mutating func advance() {
      let fromY = ball.position.y
      let wasInGoal = inGoal
      if verdict == nil, let dive = keeper.read(ball, &random) {
        say("keeper dives for \(point(dive.x, dive.z))")
      }
      ball.fly()
      if let impact = ball.bounce() { say("bounce \(exact(impact, 1))") }
      checkFrame()
      checkKeeper(fromY: fromY)
      if fromY >= Self.line, inGoal != wasInGoal { stop("net") }
      if ball.position.y >= Self.boards { stop(ball.position.z < 1 ? "boards" : "crowd") }
      if verdict == nil { checkLine() }
      if ball.steps >= lastStep { isOver = true }
    }

    private mutating func checkFrame() {
      guard let part = ball.hitFrame() else { return }
      touch = part
      say("\(part.rawValue) \(exact(ball.speed, 1))")
    }

    private mutating func checkKeeper(fromY: Double) {
      guard verdict == nil, fromY < Keeper.plane, ball.position.y >= Keeper.plane else { return }
      let (touch, gap) = keeper.meet(&ball, &random)
      if gap < 1.5 { say("\(touch?.rawValue ?? "beaten") \(exact(gap, 2)) m from the gloves") }
      self.touch = touch ?? self.touch
      if touch == .saved { isOver = true }
    }

    private mutating func checkLine() {
      if ball.velocity.y <= 0 || ball.steps >= longestFlight {
        decide(touch ?? .short, "")
      } else if ball.position.y >= Self.line {
        let place = ball.crossing(Self.line).place
        let straight = (ball.shot.distance + Self.line) * sin(launch.heading) / cos(launch.heading)
        let miss = touch ?? (place.z >= bar ? .over : .wide)
        let verdict = abs(place.x) < post && place.z < bar ? .goal : miss
        decide(verdict, " at \(point(place.x, place.z)) bend \(exact(place.x - straight, 2))")
      }
    }

    private mutating func decide(_ verdict: Verdict, _ detail: String) {
      self.verdict = verdict
      lastStep = min(ball.steps + Self.stepsAfterVerdict, longestFlight)
      say("DECIDED \(verdict.rawValue)\(detail)")
    }

    private mutating func stop(_ obstacle: String) {
      say("\(obstacle) \(exact(ball.speed, 1))")
      isOver = true
    }

    private func say(_ text: String) {
      commentary.event(ball, text)
    }
  }
}
