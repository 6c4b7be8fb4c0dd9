/// The grid and its dots, dealt from the board's name.
struct Board {
  static let ticksPerSecond = 120
  private static let cell = 1024
  /// From a dot's centre to its side. Under half a cell, so its corners find every cell it covers.
  private static let reach = 400
  private static let slowest = 6 * cell
  private static let speedRange = 8 * cell

  enum Cell: UInt8 {
    case open, growing, solid
  }

  /// A position in units, and a velocity in units a second.
  struct Dot {
    var x, y, vx, vy: Int
  }

  let large: Bool
  let columns: Int
  let rows: Int
  /// Row by row, with a solid rim, so that no step leaves the grid.
  var cells: [Cell] = []
  var dots: [Dot] = []
  var random: SplitMix64

  /// The distance in `cells` from one row to the next.
  var width: Int { columns + 2 }

  init(name: String) throws {
    guard isBoardName(Array(name.utf8)) else {
      throw Failure("board must be a date (YYYY-MM-DD) or study1 to study9")
    }
    random = SplitMix64(seed: fnv1a(name.utf8))
    large = random.next() % 2 == 0
    (columns, rows) = large ? (48, 36) : (32, 24)
    for _ in 0..<2 + below(4) {
      dots.append(Dot(x: place(columns), y: place(rows), vx: velocity(), vy: velocity()))
    }
    cells = Array(repeating: .solid, count: width * (rows + 2))
    for row in 1...rows {
      for column in 1...columns { cells[row * width + column] = .open }
    }
  }

  /// One draw, reduced to `0..<bound`.
  mutating func below(_ bound: Int) -> Int {
    Int(random.next() % UInt64(bound))
  }

  private mutating func place(_ count: Int) -> Int {
    (1 + below(count)) * Self.cell + Self.cell / 2
  }

  private mutating func velocity() -> Int {
    let offset = below(2 * Self.speedRange) - Self.speedRange
    return offset < 0 ? offset - Self.slowest : offset + Self.slowest
  }

  private func cellAt(_ x: Int, _ y: Int) -> Int {
    y / Self.cell * width + x / Self.cell
  }

  /// Whether a dot centred here covers a cell that passes the test.
  func covers(_ x: Int, _ y: Int, where test: (Int) -> Bool) -> Bool {
    let (left, right) = (x - Self.reach, x + Self.reach)
    let (top, bottom) = (y - Self.reach, y + Self.reach)
    return test(cellAt(left, top)) || test(cellAt(right, top))
      || test(cellAt(left, bottom)) || test(cellAt(right, bottom))
  }

  mutating func moveDots() {
    for index in dots.indices {
      var dot = dots[index]
      let x = dot.x + dot.vx / Self.ticksPerSecond
      if covers(x, dot.y, where: { cells[$0] == .solid }) { dot.vx.negate() } else { dot.x = x }
      let y = dot.y + dot.vy / Self.ticksPerSecond
      if covers(dot.x, y, where: { cells[$0] == .solid }) { dot.vy.negate() } else { dot.y = y }
      dots[index] = dot
    }
  }

  /// Fills each room that has no dot, in reading order, and returns their sizes.
  mutating func fillEmptyRooms() -> [Int] {
    var seen = cells.map { $0 == .solid }
    for dot in dots { _ = flood(from: cellAt(dot.x, dot.y), seen: &seen) }
    var sizes: [Int] = []
    for start in cells.indices where !seen[start] {
      let room = flood(from: start, seen: &seen)
      for cell in room { cells[cell] = .solid }
      sizes.append(room.count)
    }
    return sizes
  }

  /// Marks `start` and the unseen cells that can be reached from it, and returns them.
  private func flood(from start: Int, seen: inout [Bool]) -> [Int] {
    seen[start] = true
    var room = [start]
    var next = 0
    let offsets = [-1, 1, -width, width]
    while next < room.count {
      let cell = room[next]
      for offset in offsets where !seen[cell + offset] {
        seen[cell + offset] = true
        room.append(cell + offset)
      }
      next += 1
    }
    return room
  }
}

/// Takes bytes, because `Character` and `Int(_:)` accept more than ASCII digits.
private func isBoardName(_ name: [UInt8]) -> Bool {
  if name.starts(with: "study".utf8) { return name.count == 6 && number(name[5...]) ?? 0 > 0 }
  let parts = name.split(separator: UInt8(ascii: "-"), omittingEmptySubsequences: false)
  guard parts.map(\.count) == [4, 2, 2],
    let year = number(parts[0]), let month = number(parts[1]), let day = number(parts[2])
  else { return false }
  let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
  let days = [31, leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
  return (1...12).contains(month) && (1...days[month - 1]).contains(day)
}

private func number(_ text: ArraySlice<UInt8>) -> Int? {
  let digits = text.map { Int($0) - Int(UInt8(ascii: "0")) }
  return digits.allSatisfy((0...9).contains) ? digits.reduce(0) { $0 * 10 + $1 } : nil
}
