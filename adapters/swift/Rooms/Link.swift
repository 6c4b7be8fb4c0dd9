/// A run as text: its strokes, 7 bytes each, in base64url.
enum Link {
  enum Refusal: String, Error {
    case notBase64url = "not base64url"
    case cutShort = "cut short"
    case strayBits = "stray bits"
    case outOfOrder = "out of order"
    case late
    case offTheBoard = "off the board"
    case noSuchDirection = "no such direction"
    case afterTheEnd = "after the end"
  }

  private static let alphabet = Array(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_".utf8)
  private static let strokeBytes = 7

  static func read(_ link: String, on board: Board) throws -> [Stroke] {
    let bytes = try decode(link)
    var strokes: [Stroke] = []
    for start in stride(from: 0, to: bytes.count, by: strokeBytes) {
      let tick = bytes[start..<start + 4].reduce(0) { $0 << 8 | $1 }
      let (column, row, direction) = (bytes[start + 4], bytes[start + 5], bytes[start + 6])
      if let last = strokes.last, tick <= last.tick { throw Refusal.outOfOrder }
      guard tick < Game.timeLimit else { throw Refusal.late }
      guard (1...board.columns).contains(column), (1...board.rows).contains(row) else {
        throw Refusal.offTheBoard
      }
      guard direction <= 1 else { throw Refusal.noSuchDirection }
      strokes.append(Stroke(tick: tick, column: column, row: row, vertical: direction == 1))
    }
    return strokes
  }

  private static func decode(_ link: String) throws -> [Int] {
    var bytes: [Int] = []
    var (pending, bits) = (0, 0)
    for letter in link.utf8 {
      guard let value = alphabet.firstIndex(of: letter) else { throw Refusal.notBase64url }
      pending = pending << 6 | value
      bits += 6
      if bits >= 8 {
        bits -= 8
        bytes.append(pending >> bits)
        pending &= (1 << bits) - 1
      }
    }
    guard bits != 6, bytes.count % strokeBytes == 0 else { throw Refusal.cutShort }
    guard pending == 0 else { throw Refusal.strayBits }
    return bytes
  }
}
