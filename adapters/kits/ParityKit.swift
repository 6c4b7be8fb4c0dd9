// Part of parity. SPDX-License-Identifier: MIT OR Apache-2.0

// Speaks parity's `serve` protocol for a Swift engine. Compile this file into the engine's module:
//
//     struct Half: Decodable { let x: Double }
//     serve(["half": { request, out in out.line(exact(try request.input(Half.self).x / 2, 2)) }])

import Foundation

/// One case, as parity asks for it.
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
  /// Whether a trace is wanted.
  let trace: Bool
  fileprivate let steps = TraceSteps()

  /// Prints one line. The C library's buffer keeps it in order with the engine's own `print`, and
  /// is written once a case, or whenever it fills, so that traces stream.
  func line(_ text: String) {
    Swift.print(text)
  }

  /// Prints the fields of a struct, class, tuple or dictionary as one line of the trace. Unless a
  /// trace is wanted, `state` isn't even evaluated.
  func step(_ state: @autoclosure () -> Any) {
    if trace, let text = steps.next(state()) { line(text) }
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
/// Declare `let seed: WideInteger`, and read `try seed.unsigned` or `try seed.signed`.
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

/// An exact number, which parity rounds to `places` in the same way for every engine.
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
  #if canImport(Darwin)
    FoundationLocale.follow(ProcessInfo.processInfo.environment)
  #endif
  let handlers = ops.merging([Libm.op: Libm.answer]) { own, _ in own }
  // JSONSerialization would misread many doubles, and drop the sign of -0.
  let decoder = JSONDecoder()
  decoder.nonConformingFloatDecodingStrategy = OutOfRange.strategy
  Wire.prepareStreams()
  Wire.close(with: "ready 1")
  while let text = readLine() {
    guard let request = try? decoder.decode(Request.self, from: OutOfRange.replaced(in: text))
    else {
      Wire.stop("can't read the request \(text.prefix(200))")
    }
    do {
      guard let handler = handlers[request.op] else {
        throw Failure("unknown op \(request.op.debugDescription)")
      }
      let out = Printer(trace: request.trace)
      try handler(request, out)
      if let failure = out.steps.failure { throw failure }
      Wire.close(with: "\(request.id) ok")
    } catch {
      Wire.close(with: "\(request.id) error \(Wire.oneLine(error))")
    }
  }
}

/// Apple's Foundation ignores `LC_ALL` and `LANG`, and takes its locale from System Settings.
enum FoundationLocale {
  /// Overrides those settings for this process, as the argument `-AppleLocale` would.
  static func follow(_ environment: [String: String]) {
    let name = identifier(for: environment)
    var settings = UserDefaults.standard.volatileDomain(forName: UserDefaults.argumentDomain)
    settings["AppleLocale"] = name
    settings["AppleLanguages"] = [name.replacingOccurrences(of: "_", with: "-")]
    // A user can also choose separators and formats apart from any region.
    for kind in ["NumberSymbols", "NumberFormatStrings", "DateFormatStrings", "TimeFormatStrings"] {
      settings["AppleICU\(kind)"] = [String: String]()
    }
    for hours in [12, 24] { settings["AppleICUForce\(hours)HourTime"] = false }
    UserDefaults.standard.setVolatileDomain(settings, forName: UserDefaults.argumentDomain)
  }

  /// `de_DE` for `de_DE.UTF-8`. The plain locale is `en_001`, which Foundation has on Linux.
  static func identifier(for environment: [String: String]) -> String {
    let variable = ["LC_ALL", "LANG"].compactMap { environment[$0] }.first { !$0.isEmpty } ?? "C"
    let name = String(variable.prefix { $0 != "." && $0 != "@" })
    return ["C", "POSIX"].contains(name) ? "en_001" : name
  }
}

private enum Wire {
  static let mark: Character = "\u{1e}"

  static func prepareStreams() {
    #if os(Windows)
      // The C library would turn each LF into CRLF.
      _ = _setmode(1, _O_BINARY)
    #else
      // On a descriptor that doesn't block, the C library drops what a full pipe won't take.
      for descriptor in [STDIN_FILENO, STDOUT_FILENO] {
        _ = fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) & ~O_NONBLOCK)
      }
    #endif
  }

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
    case .typeMismatch(let type, let context) where type is any FixedWidthInteger.Type:
      let advice = "An integer beyond 2^53 arrives as a string, which WideInteger reads."
      return "\(place(context.codingPath)): \(context.debugDescription) \(advice)"
    case .typeMismatch(_, let context), .valueNotFound(_, let context), .dataCorrupted(let context):
      return "\(place(context.codingPath)): \(context.debugDescription)"
    default:
      return (error as? any LocalizedError)?.errorDescription ?? String(describing: error)
    }
  }
}

/// JSONDecoder refuses numbers such as 1e400 and 1e-400, which other kits read as infinity and 0.
private enum OutOfRange {
  static let strategy = JSONDecoder.NonConformingFloatDecodingStrategy.convertFromString(
    positiveInfinity: "parity.inf", negativeInfinity: "parity.-inf", nan: "parity.nan")

  static func replaced(in text: String) -> Data {
    let bytes = Array(text.utf8)
    var result = Data()
    var copied = 0
    var start = 0
    while start < bytes.count {
      let end = endOfToken(at: start, in: bytes)
      if startsNumber(bytes[start]), let other = replacement(for: bytes[start..<end]) {
        result.append(contentsOf: bytes[copied..<start] + other.utf8)
        copied = end
      }
      start = end
    }
    return result + Data(bytes[copied...])
  }

  private static func startsNumber(_ byte: UInt8) -> Bool {
    byte == UInt8(ascii: "-") || (byte >= UInt8(ascii: "0") && byte <= UInt8(ascii: "9"))
  }

  /// A token is a string, a number or any other byte.
  private static func endOfToken(at start: Int, in bytes: [UInt8]) -> Int {
    let quote = UInt8(ascii: "\"")
    let backslash = UInt8(ascii: "\\")
    var end = start + 1
    if bytes[start] == quote {
      while end < bytes.count && bytes[end] != quote { end += bytes[end] == backslash ? 2 : 1 }
      return min(end + 1, bytes.count)
    }
    guard startsNumber(bytes[start]) else { return end }
    while end < bytes.count && (startsNumber(bytes[end]) || "+.eE".utf8.contains(bytes[end])) {
      end += 1
    }
    return end
  }

  private static func replacement(for number: ArraySlice<UInt8>) -> String? {
    // With no exponent, it takes hundreds of digits to leave the range.
    let hasExponent = number.contains(UInt8(ascii: "e")) || number.contains(UInt8(ascii: "E"))
    guard hasExponent || number.count > 300 else { return nil }
    guard let value = Double(String(decoding: number, as: UTF8.self)) else { return nil }
    if value.isInfinite { return "\"parity.\(value)\"" }
    return value.isZero ? value.description : nil
  }
}

/// The calls of `step` in one case.
private final class TraceSteps: @unchecked Sendable {
  private let lock = NSLock()
  private var count = 0
  /// `step` doesn't throw, so this fails the case afterwards.
  private(set) var failure: (any Error)?

  func next(_ state: Any) -> String? {
    lock.lock()
    defer { lock.unlock() }
    do {
      let line = try TraceLine(state, earlierSteps: count)
      count += 1
      return line.text
    } catch {
      failure = error
      return nil
    }
  }
}

/// A state as `step=N key=value`, in the same bytes as from every other kit.
private struct TraceLine {
  private typealias Member = (name: String, value: Any)
  private static let deepest = 100

  private var step: String
  private var leaves: [(key: String, text: String)] = []

  init(_ state: Any, earlierSteps: Int) throws {
    step = String(earlierSteps)
    try add(state, at: "", depth: 0)
    if leaves.contains(where: \.key.isEmpty) { throw Failure("a state must have fields") }
  }

  var text: String {
    let sorted = leaves.sorted { one, other in
      one.key.utf8.elementsEqual(other.key.utf8)
        ? one.text.utf8.lexicographicallyPrecedes(other.text.utf8)
        : one.key.utf8.lexicographicallyPrecedes(other.key.utf8)
    }
    var line = "step=\(step)"
    for leaf in sorted {
      line += " "
      line += leaf.key
      line += "="
      line += leaf.text
    }
    return line
  }

  private mutating func add(_ value: Any, at key: String, depth: Int) throws {
    guard depth <= Self.deepest else {
      throw Failure("the state contains itself, or is over 100 levels deep")
    }
    if let text = Self.leafText(value) { return addLeaf(text, at: key) }
    let mirror = Mirror(reflecting: value)
    var children: [Any] { mirror.children.map(\.value) }
    switch mirror.displayStyle {
    case .optional:
      guard let wrapped = children.first else { return addLeaf("null", at: key) }
      try add(wrapped, at: key, depth: depth)
    case .enum where children.isEmpty:
      addLeaf(Self.encoded(String(describing: value)), at: key)
    case .collection:
      try add(Self.numbered(children), at: key, ifEmpty: "[]", depth: depth)
    case .set:
      try add(Self.numbered(Self.sorted(children)), at: key, ifEmpty: "[]", depth: depth)
    case .dictionary:
      try add(children.map(Self.entry), at: key, ifEmpty: "{}", depth: depth)
    default:
      try add(Self.fields(mirror), at: key, ifEmpty: "{}", depth: depth)
    }
  }

  private mutating func add(_ members: [Member], at key: String, ifEmpty: String, depth: Int) throws
  {
    let kept = members.filter { !Self.isFunction($0.value) }
    for (name, value) in kept {
      let inner = key.isEmpty ? Self.encoded(name) : "\(key).\(Self.encoded(name))"
      try add(value, at: inner, depth: depth + 1)
    }
    if kept.isEmpty && !key.isEmpty { addLeaf(ifEmpty, at: key) }
  }

  private mutating func addLeaf(_ text: String, at key: String) {
    if key == "step" {
      step = text
    } else {
      leaves.append((key, text))
    }
  }

  /// It goes by the type, since a cast of the value could turn a number into a Bool.
  private static func leafText(_ value: Any) -> String? {
    // A test for a protocol is slow, so the commonest types come first.
    if type(of: value) == Double.self, let number = value as? Double { return spelt(number) }
    if type(of: value) == Int.self, let number = value as? Int { return String(number) }
    switch type(of: value) {
    case is Bool.Type, is any BinaryInteger.Type, is Decimal.Type: return "\(value)"
    case is any StringProtocol.Type, is Character.Type: return encoded("\(value)")
    case is any BinaryFloatingPoint.Type:
      return (value as? any BinaryFloatingPoint).map { spelt(Double($0)) }
    default: return nil
    }
  }

  private static func isFunction(_ value: Any) -> Bool {
    if type(of: value) == Double.self || leafText(value) != nil { return false }
    let mirror = Mirror(reflecting: value)
    if mirror.displayStyle == .optional { return mirror.children.contains { isFunction($0.value) } }
    return mirror.displayStyle == nil && String(describing: value) == "(Function)"
  }

  private static func numbered(_ items: [Any]) -> [Member] {
    items.enumerated().map { (String($0.offset), $0.element) }
  }

  /// A set's own order changes from run to run.
  private static func sorted(_ items: [Any]) -> [Any] {
    items.sorted { one, other in
      if let one = Double("\(one)"), let other = Double("\(other)"), one != other {
        return one < other
      }
      return "\(one)" < "\(other)"
    }
  }

  private static func entry(_ pair: Any) -> Member {
    let parts = Mirror(reflecting: pair).children.map(\.value)
    return ("\(parts[0])", parts[1])
  }

  private static func fields(_ mirror: Mirror) -> [Member] {
    let own = mirror.children.enumerated().map { index, child -> Member in
      // A tuple's parts without labels are called `.0`, `.1` and so on.
      guard let label = child.label, !label.hasPrefix(".") else {
        return (String(index), child.value)
      }
      return (label, child.value)
    }
    return own + (mirror.superclassMirror.map(fields) ?? [])
  }

  private static func encoded(_ text: String) -> String {
    guard !text.isEmpty else { return "\"\"" }
    if text.utf8.allSatisfy({ (0x26..<0x7f).contains($0) && $0 != UInt8(ascii: "=") }) {
      return text
    }
    let pieces = text.unicodeScalars.map { scalar -> String in
      let isPlain = !scalar.properties.isWhitespace && scalar != "=" && scalar != "%"
      return isPlain ? String(scalar) : scalar.utf8.map { String(format: "%%%02X", $0) }.joined()
    }
    return pieces.joined()
  }

  /// Spells a double as JavaScript does.
  private static func spelt(_ value: Double) -> String {
    if value.isNaN { return "NaN" }
    if value.sign == .minus { return "-" + spelt(-value) }
    if value.isInfinite { return "Infinity" }
    if value.isZero { return "0" }
    let text = value.description
    guard text.utf8.contains(UInt8(ascii: "e")) else {
      return value == value.rounded() ? String(text.dropLast(2)) : text
    }
    let parts = text.split(separator: "e")
    let exponent = Int(parts[1]) ?? 0
    let digits = String(parts[0].filter { $0 != "." })
    switch exponent {
    case -6..<0: return "0." + String(repeating: "0", count: -exponent - 1) + digits
    case 0..<21: return digits + String(repeating: "0", count: exponent + 1 - digits.count)
    default: return "\(parts[0])e\(exponent > 0 ? "+" : "")\(exponent)"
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
    case "tan": return first.map { Foundation.tan($0) }
    case "log2": return first.map { Foundation.log2($0) }
    case "log10": return first.map { Foundation.log10($0) }
    case "cbrt": return first.map { Foundation.cbrt($0) }
    case "expm1": return first.map { Foundation.expm1($0) }
    case "log1p": return first.map { Foundation.log1p($0) }
    case "sinh": return first.map { Foundation.sinh($0) }
    case "cosh": return first.map { Foundation.cosh($0) }
    case "tanh": return first.map { Foundation.tanh($0) }
    case "asinh": return first.map { Foundation.asinh($0) }
    case "acosh": return first.map { Foundation.acosh($0) }
    case "atanh": return first.map { Foundation.atanh($0) }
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
