struct Stroke {
  let tick, column, row: Int
  let vertical: Bool
}

/// One game, a tick at a time.
struct Game {
  static let timeLimit = 60 * Board.ticksPerSecond

  /// A growing line: every `stride`th cell from `first` to `last`.
  struct Line {
    var first, last, stride: Int

    var cells: StrideThrough<Int> { Swift.stride(from: first, through: last, by: stride) }

    func holds(_ cell: Int) -> Bool {
      cell >= first && cell <= last && (cell - first) % stride == 0
    }
  }

  private(set) var board: Board
  private(set) var growing: [Line] = []
  private(set) var tick = 0
  private(set) var lives: Int
  private(set) var filled = 0
  private var built = 0
  /// How many rooms were filled with each colour.
  private var colours = [0, 0, 0]
  /// What happened in the last tick.
  private(set) var events: [String] = []

  var won: Bool { lives > 0 && 4 * filled >= 3 * board.columns * board.rows }
  var over: Bool { lives == 0 || tick == Self.timeLimit || won }

  init(board: Board) {
    self.board = board
    lives = board.dots.count + 2
  }

  mutating func step(_ stroke: Stroke?) {
    events = []
    if let stroke { startLine(stroke) }
    tick += 1
    board.moveDots()
    let builtBefore = built
    growing = growing.compactMap { advance($0) }
    if built > builtBefore {
      fillRooms()
      growing = growing.filter { board.cells[$0.first] == .growing }
    }
  }

  private mutating func startLine(_ stroke: Stroke) {
    let cell = stroke.row * board.width + stroke.column
    guard board.cells[cell] == .open else {
      events.append("ignored \(stroke.column),\(stroke.row)")
      return
    }
    board.cells[cell] = .growing
    growing.append(Line(first: cell, last: cell, stride: stroke.vertical ? board.width : 1))
  }

  /// Returns the line if it is still growing.
  private mutating func advance(_ line: Line) -> Line? {
    var line = line
    let stopped = tick % 2 == 0 && !grow(&line)
    if board.dots.contains(where: { board.covers($0.x, $0.y, where: line.holds) }) {
      for cell in line.cells { board.cells[cell] = .open }
      lives = max(lives - 1, 0)
      events.append("hit lives\(lives)")
      return nil
    }
    guard stopped else { return line }
    for cell in line.cells { board.cells[cell] = .solid }
    let length = (line.last - line.first) / line.stride + 1
    filled += length
    built += 1
    events.append("wall cells\(length)")
    return nil
  }

  /// Returns whether either end moved.
  private mutating func grow(_ line: inout Line) -> Bool {
    var grew = false
    for cell in [line.first - line.stride, line.last + line.stride]
    where board.cells[cell] == .open {
      board.cells[cell] = .growing
      line.first = min(line.first, cell)
      line.last = max(line.last, cell)
      grew = true
    }
    return grew
  }

  private mutating func fillRooms() {
    for size in board.fillEmptyRooms() {
      let colour = board.below(colours.count)
      colours[colour] += 1
      filled += size
      events.append("room cells\(size) colour\(colour)")
    }
  }

  /// A hash of all that decides the future.
  var fingerprint: UInt64 {
    var words = board.dots.flatMap { [$0.x, $0.y, $0.vx, $0.vy] }
    words += growing.flatMap { [$0.first, $0.last, $0.stride] }
    words += [lives, tick]
    var bytes = words.flatMap { withUnsafeBytes(of: Int32($0).bigEndian, Array.init) }
    bytes += withUnsafeBytes(of: board.random.state.bigEndian, Array.init)
    return fnv1a(bytes + board.cells.map(\.rawValue))
  }

  /// The last line of a game, after the board's name.
  var summary: String {
    let result = won ? "won" : over ? "lost" : "unfinished"
    return "end \(result) t\(tick) filled\(filled) lines\(built) lives\(lives) "
      + "cs\(tick * 100 / Board.ticksPerSecond) \(fingerprint) "
      + "colours\(colours) large\(board.large)"
  }
}
