// Speaks parity's `serve` protocol for a Swift engine. Compile this file into the engine's module:
//
//     struct Half: Decodable { let x: Double }
//     serve(["half": { request, out in out.line(exact(try request.input(Half.self).x / 2, 2)) }])

import Foundation

/// One case, as the runner asks for it.
struct Request: Decodable {
  /// What the engine is asked to do.
  let op: String
  /// Whether to print a `step=N key=value` line at every step too.
  let trace: Bool
  fileprivate let id: UInt64
  private let fields: KeyedDecodingContainer<Field>

  private enum Field: String, CodingKey {
    case id, op, input, trace
  }

  init(from decoder: any Decoder) throws {
    fields = try decoder.container(keyedBy: Field.self)
    id = try fields.decode(UInt64.self, forKey: .id)
    op = try fields.decode(String.self, forKey: .op)
    trace = try fields.decodeIfPresent(Bool.self, forKey: .trace) ?? false
  }

  /// The case's input, with every number exactly as it was written.
  func input<Input: Decodable>(_ type: Input.Type) throws -> Input {
    try fields.decode(type, forKey: .input)
  }
}

/// Takes a case's lines.
struct Printer {
  /// Prints one line. The C library's buffer keeps it in order with the engine's own `print`, and
  /// is written once a case, or whenever it fills, so that traces stream.
  func line(_ text: String) {
    Swift.print(text)
  }
}

/// An error that is only its message.
struct Failure: Error, CustomStringConvertible {
  let description: String

  init(_ description: String) {
    self.description = description
  }
}

/// A signed or unsigned 64-bit integer, which arrives as a string when it is beyond 2^53.
struct WideInteger: Decodable {
  private let digits: String

  init(from decoder: any Decoder) throws {
    let value = try decoder.singleValueContainer()
    if let number = try? value.decode(Double.self) {
      let isWhole = number == number.rounded() && abs(number) <= 0x1p53
      digits = isWhole ? String(Int64(number)) : String(number)
    } else {
      digits = try value.decode(String.self)
    }
    guard !digits.hasPrefix("+"), Int64(digits) != nil || UInt64(digits) != nil else {
      throw Failure("\(digits) is not a 64-bit integer")
    }
  }

  var unsigned: UInt64 { get throws { try narrowed() } }
  var signed: Int64 { get throws { try narrowed() } }

  private func narrowed<Whole: FixedWidthInteger>() throws -> Whole {
    guard let value = Whole(digits) else { throw Failure("\(digits) does not fit \(Whole.self)") }
    return value
  }
}

/// An exact number, which the runner rounds to `places` in the same way for every engine.
func exact(_ value: Double, _ places: Int) -> String {
  "{\(value.description):.\(places)}"
}

/// An exact number that keeps every digit of an integer.
func exact(_ value: some BinaryInteger, _ places: Int) -> String {
  "{\(value.description):.\(places)}"
}

/// Answers requests until stdin closes. What a handler throws fails its case, and what it
/// `print`s is among the case's lines.
func serve(_ ops: [String: (Request, Printer) throws -> Void]) {
  let handlers = ops.merging([Libm.op: Libm.answer]) { own, _ in own }
  // JSONSerialization would misread many doubles, and drop the sign of -0.
  let decoder = JSONDecoder()
  // On a descriptor that doesn't block, the C library drops what a full pipe won't take.
  for descriptor in [STDIN_FILENO, STDOUT_FILENO] {
    _ = fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) & ~O_NONBLOCK)
  }
  Wire.close(with: "ready 1")
  while let text = readLine() {
    guard let request = try? decoder.decode(Request.self, from: Data(text.utf8)) else {
      Wire.stop("can't read the request \(text.prefix(200))")
    }
    do {
      guard let handler = handlers[request.op] else {
        throw Failure("unknown op \(request.op.debugDescription)")
      }
      try handler(request, Printer())
      Wire.close(with: "\(request.id) ok")
    } catch {
      Wire.close(with: "\(request.id) error \(Wire.oneLine(error))")
    }
  }
}

private enum Wire {
  static let mark: Character = "\u{1e}"

  static func close(with text: String) {
    Swift.print("\(mark)\(text)")
    // Swift 6 rejects `stdout` as shared mutable state; nil flushes every stream.
    if fflush(nil) != 0 { stop("can't write to stdout") }
  }

  static func stop(_ message: String) -> Never {
    FileHandle.standardError.write(Data("ParityKit: \(message)\n".utf8))
    exit(1)
  }

  static func oneLine(_ error: any Error) -> String {
    message(for: error).split { $0.isNewline || $0 == mark }.joined(separator: " ")
  }

  private static func message(for error: any Error) -> String {
    func place(_ keys: [any CodingKey]) -> String {
      keys.map { $0.intValue?.description ?? $0.stringValue }.joined(separator: ".")
    }
    switch error as? DecodingError {
    case .keyNotFound(let key, let context):
      return "\(place(context.codingPath + [key])) is missing"
    case .typeMismatch(_, let context), .valueNotFound(_, let context), .dataCorrupted(let context):
      return "\(place(context.codingPath)): \(context.debugDescription)"
    default:
      return (error as? any LocalizedError)?.errorDescription ?? String(describing: error)
    }
  }
}

/// Answers `parity audit libm`. Each double is the 16 hex digits of its bits.
private struct Libm: Decodable {
  static let op = "parity.libm"

  let function: String
  let x: String
  let y: String?

  static func answer(_ request: Request, _ out: Printer) throws {
    out.line(hex(try request.input(Libm.self).results()))
  }

  private func results() throws -> [Double] {
    let first = try Self.doubles(x)
    func pairs(_ apply: (Double, Double) -> Double) throws -> [Double] {
      let second = try Self.doubles(y ?? "")
      guard first.count == second.count else { throw Failure("x and y differ in length") }
      return zip(first, second).map(apply)
    }
    switch function {
    case "exp": return first.map { Foundation.exp($0) }
    case "log": return first.map { Foundation.log($0) }
    case "sin": return first.map { Foundation.sin($0) }
    case "cos": return first.map { Foundation.cos($0) }
    case "atan": return first.map { Foundation.atan($0) }
    case "asin": return first.map { Foundation.asin($0) }
    case "acos": return first.map { Foundation.acos($0) }
    case "atan2": return try pairs { Foundation.atan2($0, $1) }
    case "pow": return try pairs { Foundation.pow($0, $1) }
    case "hypot": return try pairs { Foundation.hypot($0, $1) }
    default: throw Failure("unknown function \(function.debugDescription)")
    }
  }

  private static let alphabet = Array("0123456789abcdef".utf8)

  private static func doubles(_ hex: String) throws -> [Double] {
    let malformed = Failure("expected 16 hex digits for each double")
    let values = (0...UInt8.max).map { alphabet.firstIndex(of: $0) ?? -1 }
    let digits = Array(hex.utf8)
    guard digits.count.isMultiple(of: 16) else { throw malformed }
    return try stride(from: 0, to: digits.count, by: 16).map { start in
      var bits: UInt64 = 0
      for index in start..<start + 16 {
        guard let value = UInt64(exactly: values[Int(digits[index])]) else { throw malformed }
        bits = bits << 4 | value
      }
      return Double(bitPattern: bits)
    }
  }

  private static func hex(_ doubles: [Double]) -> String {
    let alphabet = Self.alphabet
    let digits = (0..<doubles.count * 16).map { (index: Int) -> UInt8 in
      let shift: Int = 60 - index % 16 * 4
      let bits: UInt64 = doubles[index / 16].bitPattern >> shift
      return alphabet[Int(bits & 15)]
    }
    return String(decoding: digits, as: UTF8.self)
  }
}
