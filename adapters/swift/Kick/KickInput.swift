// Reads a request's input, and refuses what lies outside the game's domain.

extension Kick {
  struct Shot: Decodable {
    var aim, height: Double
    let pace, bend, distance, wind, keeper: Double
    let seed: UInt64

    private enum Key: CodingKey {
      case aim, height, pace, bend, distance, wind, keeper, seed
    }

    init(from decoder: any Decoder) throws {
      let input = try decoder.container(keyedBy: Key.self)
      func read(_ key: Key, or fallback: Double, in range: ClosedRange<Double>) throws -> Double {
        try within(
          key.stringValue, input.decodeIfPresent(Double.self, forKey: key) ?? fallback, range)
      }
      aim = try read(.aim, or: 0, in: -8...8)
      height = try read(.height, or: 0.8, in: 0.2...4)
      pace = try read(.pace, or: 28, in: 15...35)
      bend = try read(.bend, or: 0, in: -1...1)
      distance = try read(.distance, or: 11, in: 5...30)
      wind = try read(.wind, or: 0, in: -10...10)
      keeper = try read(.keeper, or: 50, in: 0...100)
      seed = try input.decode(WideInteger.self, forKey: .seed).unsigned
    }
  }

  struct Zone: Decodable {
    let zone: String

    func middle() throws -> (aim: Double, height: Double) {
      switch zone {
      case "low-left": (-2.2, 0.6)
      case "high-left": (-2.2, 1.9)
      case "centre": (0, 1.2)
      case "low-right": (2.2, 0.6)
      case "high-right": (2.2, 1.9)
      default:
        throw Failure("zone must be one of low-left, high-left, centre, low-right, high-right")
      }
    }
  }

  struct Frames: Decodable {
    let rates: [Double]
    let playback: Double?

    /// The seconds of play that each frame of a repeating cycle covers.
    func cycle() throws -> [Double] {
      let playback = try within("playback", playback ?? 1, 0.1...4)
      guard !rates.isEmpty else { throw Failure("rates must list at least one frame rate") }
      return try rates.map { try playback / within("a rate", $0, 1...1000) }
    }
  }
}

private func within(_ name: String, _ value: Double, _ range: ClosedRange<Double>) throws -> Double
{
  guard range.contains(value) else {
    throw Failure("\(name) must be a number from \(range.lowerBound) to \(range.upperBound)")
  }
  return value
}
