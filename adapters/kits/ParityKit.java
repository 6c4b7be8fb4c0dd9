// Part of parity. SPDX-License-Identifier: MIT OR Apache-2.0

// Speaks parity's `serve` protocol for an engine on the JVM, from Java 11 on. Compile this file
// with the engine, and add a `package` line if the engine has one:
//
//     ParityKit.serve(Map.of("half", (input, out) ->
//         out.line(ParityKit.exact(input.get("x").asDouble() / 2, 2))));

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.regex.Pattern;

/** Serves an engine's ops to parity. */
public final class ParityKit {
  private static final String MARK = "\u001e";
  /** Beyond this, a double can't hold every integer. */
  private static final double WHOLE_LIMIT = 0x1p53;
  /** The code of a program that aborted. */
  private static final int CRASHED = 134;
  /** Nothing is held back from it, so a logger that already has it stays in order. */
  private static final PrintStream STDOUT = System.out;

  private ParityKit() {}

  /** Answers one case. What it throws fails the case. */
  @FunctionalInterface
  public interface Op {
    void answer(Value input, Printer out) throws Exception;
  }

  /** Answers requests until stdin closes, then exits. `System.out` is among a case's lines. */
  public static void serve(Map<String, Op> ops) throws IOException {
    Map<String, Op> handlers = new HashMap<>(ops);
    handlers.putIfAbsent("parity.libm", Libm::answer);
    System.setOut(new PrintStream(new StrayOutput(), true, UTF_8));
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    closeWith("ready 1");
    for (String text = requests.readLine(); text != null; text = requests.readLine()) {
      Value request = new Value("", new JsonReader(text).value());
      closeWith(request.get("id").asLong() + " " + outcome(handlers, request));
    }
    // A thread that the engine left running must not keep the process alive.
    System.exit(0);
  }

  /** An exact number, which parity rounds to `places` in the same way for every engine. */
  public static String exact(double value, int places) {
    return "{" + shortest(value) + ":." + places + "}";
  }

  /** An exact number that keeps every digit of an integer. */
  public static String exact(long value, int places) {
    return exact(BigInteger.valueOf(value), places);
  }

  /** An exact number that keeps every digit of an integer. */
  public static String exact(BigInteger value, int places) {
    return "{" + value + ":." + places + "}";
  }

  /** The shortest text that reads back as the same value, the sign of zero included. */
  public static String shortest(double value) {
    if (Double.compare(value, -0.0) == 0) {
      return "-0.0";
    }
    // parity keeps an integer digit for digit, so a large double is not padded with zeros.
    return Spelling.of(value, Math.abs(value) > WHOLE_LIMIT ? 0 : Spelling.PLAIN_DIGITS);
  }

  private static String outcome(Map<String, Op> handlers, Value request) {
    String op = request.get("op").asText();
    Op handler = handlers.get(op);
    if (handler == null) {
      return error("unknown op \"" + op.replace("\\", "\\\\").replace("\"", "\\\"") + "\"");
    }
    try {
      handler.answer(request.get("input"), new Printer(request));
      return "ok";
    } catch (VirtualMachineError | LinkageError crash) {
      // The engine is broken, which must not count as refusing the input.
      crash.printStackTrace();
      System.exit(CRASHED);
      throw crash;
    } catch (Throwable thrown) {
      return error(thrown.toString());
    }
  }

  private static String error(String message) {
    return "error " + message.replaceAll("[\r\n" + MARK + "]+", " ");
  }

  private static void printLine(String text) {
    byte[] bytes = (text + "\n").getBytes(UTF_8);
    STDOUT.write(bytes, 0, bytes.length);
  }

  private static void closeWith(String text) throws IOException {
    printLine(MARK + text);
    // This flushes too.
    if (STDOUT.checkError()) {
      throw new IOException("can't write to stdout");
    }
  }

  /** Takes a case's lines. */
  public static final class Printer {
    /** Whether a trace is wanted. */
    public final boolean trace;

    private long steps;

    private Printer(Value request) {
      trace = request.has("trace") && request.get("trace").asBoolean();
    }

    /** Prints one line of the case. */
    public void line(String text) {
      printLine(text);
    }

    /** Prints the fields of an object or a map as one line of the trace, if one is wanted. */
    public void step(Object state) {
      if (trace) {
        printLine(new TraceLine(state).text(steps++));
      }
    }
  }

  /** A case's input, or a part of it. Asking for what it doesn't hold fails the case. */
  public static final class Value {
    private static final Pattern DIGITS = Pattern.compile("-?[0-9]+");

    private final String path;
    private final Object json;

    private Value(String path, Object json) {
      this.path = path;
      this.json = json;
    }

    public boolean has(String key) {
      return as(Map.class, "a map").containsKey(key);
    }

    public Value get(String key) {
      String inner = path.isEmpty() ? key : path + "." + key;
      if (!has(key)) {
        throw new IllegalArgumentException(inner + " is missing");
      }
      return new Value(inner, as(Map.class, "a map").get(key));
    }

    public boolean isNull() {
      return json == null;
    }

    public boolean asBoolean() {
      return as(Boolean.class, "true or false");
    }

    public String asText() {
      return as(String.class, "text");
    }

    public double asDouble() {
      return Double.parseDouble(as(JsonNumber.class, "a number").text);
    }

    /** A signed or unsigned 64-bit integer, which arrives as a string when it is beyond 2^53. */
    public BigInteger asInteger() {
      if (json instanceof JsonNumber) {
        double number = asDouble();
        if (number == Math.rint(number) && Math.abs(number) <= WHOLE_LIMIT) {
          return BigInteger.valueOf((long) number);
        }
      } else if (json instanceof String && DIGITS.matcher(asText()).matches()) {
        BigInteger wide = new BigInteger(asText());
        if (wide.bitLength() <= (wide.signum() < 0 ? 63 : 64)) {
          return wide;
        }
      }
      throw isNot("a 64-bit integer");
    }

    public long asLong() {
      return signed(Long.SIZE).longValue();
    }

    public int asInt() {
      return signed(Integer.SIZE).intValue();
    }

    public List<Value> asList() {
      List<Value> items = new ArrayList<>();
      for (Object item : as(List.class, "a list")) {
        items.add(new Value(path + "." + items.size(), item));
      }
      return items;
    }

    public Map<String, Value> asMap() {
      Map<String, Value> members = new LinkedHashMap<>();
      for (Object key : as(Map.class, "a map").keySet()) {
        members.put((String) key, get((String) key));
      }
      return members;
    }

    @Override
    public String toString() {
      return String.valueOf(json);
    }

    private BigInteger signed(int bits) {
      BigInteger whole = asInteger();
      if (whole.bitLength() >= bits) {
        throw isNot("a signed " + bits + "-bit integer");
      }
      return whole;
    }

    private <T> T as(Class<T> type, String wanted) {
      if (!type.isInstance(json)) {
        throw isNot(wanted);
      }
      return type.cast(json);
    }

    private IllegalArgumentException isNot(String wanted) {
      return new IllegalArgumentException(path + ": " + json + " is not " + wanted);
    }
  }

  /** Passes `System.out` on, with LF where `println` wrote the platform's line end. */
  private static final class StrayOutput extends OutputStream {
    private static final byte[] LINE_END = System.lineSeparator().getBytes(UTF_8);

    @Override
    public void write(int oneByte) {
      STDOUT.write(oneByte);
    }

    @Override
    public void write(byte[] bytes, int start, int length) {
      int end = start + length;
      int textEnd = Math.max(start, end - LINE_END.length);
      if (LINE_END.length > 1 && Arrays.equals(bytes, textEnd, end, LINE_END, 0, LINE_END.length)) {
        STDOUT.write(bytes, start, textEnd - start);
        STDOUT.write('\n');
      } else {
        STDOUT.write(bytes, start, length);
      }
    }
  }

  /** A number as it was written. */
  private static final class JsonNumber {
    final String text;

    JsonNumber(String text) {
      this.text = text;
    }

    @Override
    public String toString() {
      return text;
    }
  }

  /** Reads one request. */
  private static final class JsonReader {
    private final String text;
    private int at;

    JsonReader(String text) {
      this.text = text;
    }

    Object value() {
      if (take("{")) {
        return members();
      } else if (take("[")) {
        return items();
      } else if (take("true")) {
        return Boolean.TRUE;
      } else if (take("false")) {
        return Boolean.FALSE;
      } else if (take("null")) {
        return null;
      }
      return text.startsWith("\"", at) ? string() : number();
    }

    private Map<String, Object> members() {
      Map<String, Object> members = new LinkedHashMap<>();
      while (!take("}")) {
        require(members.isEmpty() || take(","));
        String key = string();
        require(take(":"));
        members.put(key, value());
      }
      return members;
    }

    private List<Object> items() {
      List<Object> items = new ArrayList<>();
      while (!take("]")) {
        require(items.isEmpty() || take(","));
        items.add(value());
      }
      return items;
    }

    private String string() {
      require(take("\""));
      StringBuilder string = new StringBuilder();
      for (char next = next(); next != '"'; next = next()) {
        string.append(next == '\\' ? escaped() : next);
      }
      return string.toString();
    }

    private char escaped() {
      char letter = next();
      if (letter == 'u') {
        at += 4;
        return (char) Integer.parseInt(text.substring(at - 4, at), 16);
      }
      int place = "bfnrt".indexOf(letter);
      return place < 0 ? letter : "\b\f\n\r\t".charAt(place);
    }

    private JsonNumber number() {
      int start = at;
      while (at < text.length() && "+-.0123456789eE".indexOf(text.charAt(at)) >= 0) {
        at++;
      }
      require(at > start);
      return new JsonNumber(text.substring(start, at));
    }

    private char next() {
      require(at < text.length());
      return text.charAt(at++);
    }

    private boolean take(String token) {
      while (at < text.length() && text.charAt(at) <= ' ') {
        at++;
      }
      boolean isNext = text.startsWith(token, at);
      if (isNext) {
        at += token.length();
      }
      return isNext;
    }

    private void require(boolean isValid) {
      if (!isValid) {
        throw new IllegalArgumentException("can't read the request, at character " + at);
      }
    }
  }

  /** Spells a double as JavaScript does. */
  private static final class Spelling {
    /** JavaScript uses an exponent once there are more digits than this before the point. */
    static final int PLAIN_DIGITS = 21;

    static String of(double value, int plainDigits) {
      if (!Double.isFinite(value)) {
        return Double.toString(value);
      }
      String sign = Double.compare(value, 0.0) < 0 ? "-" : "";
      BigDecimal decimal = fewestDigits(Math.abs(value));
      int point = decimal.precision() - decimal.scale();
      if (point > -6 && point <= plainDigits) {
        return sign + decimal.toPlainString();
      }
      String mantissa = decimal.movePointLeft(point - 1).stripTrailingZeros().toPlainString();
      return sign + mantissa + (point > 0 ? "e+" : "e") + (point - 1);
    }

    /** Before Java 19, `Double.toString` may give too many digits, or not the closest ones. */
    private static BigDecimal fewestDigits(double value) {
      BigDecimal whole = new BigDecimal(value);
      BigDecimal best = BigDecimal.valueOf(value).stripTrailingZeros();
      for (int count = best.precision(); count > 0; count--) {
        BigDecimal shorter = whole.round(new MathContext(count, RoundingMode.HALF_EVEN));
        if (!readsAs(shorter, value)) {
          // Above a power of two, the next double is twice as far away as below it.
          shorter = whole.round(new MathContext(count, RoundingMode.UP));
        }
        if (!readsAs(shorter, value)) {
          break;
        }
        best = shorter;
      }
      return best.stripTrailingZeros();
    }

    private static boolean readsAs(BigDecimal decimal, double value) {
      return Double.parseDouble(decimal.toString()) == value;
    }
  }

  /** A state as `step=N key=value`, in the same bytes as from every other kit. */
  private static final class TraceLine {
    private static final int DEEPEST = 100;
    private static final Pattern ENCODED = Pattern.compile("[\\p{IsWhite_Space}=%]");
    private static final Pattern KOTLIN_UNSIGNED =
        Pattern.compile("kotlin\\.U(Byte|Short|Int|Long)");
    private static final Comparator<String> BY_CODE_POINT =
        (one, other) -> Arrays.compareUnsigned(one.getBytes(UTF_8), other.getBytes(UTF_8));

    private final List<Map.Entry<String, String>> leaves = new ArrayList<>();
    private String step;

    TraceLine(Object state) {
      add("", state, 0);
    }

    String text(long earlierSteps) {
      leaves.sort(
          Map.Entry.<String, String>comparingByKey(BY_CODE_POINT)
              .thenComparing(Map.Entry.comparingByValue(BY_CODE_POINT)));
      StringBuilder line = new StringBuilder("step=");
      line.append(step == null ? Long.toString(earlierSteps) : step);
      for (Map.Entry<String, String> leaf : leaves) {
        line.append(' ').append(leaf.getKey()).append('=').append(leaf.getValue());
      }
      return line.toString();
    }

    private void add(String key, Object value, int depth) {
      if (depth > DEEPEST) {
        throw new IllegalArgumentException("the state contains itself, or is over 100 levels deep");
      }
      if (value instanceof Double || value instanceof Float) {
        addLeaf(key, Spelling.of(((Number) value).doubleValue(), Spelling.PLAIN_DIGITS));
      } else if (value == null || value instanceof Number || value instanceof Boolean) {
        addLeaf(key, String.valueOf(value));
      } else if (value instanceof Enum) {
        addLeaf(key, encoded(((Enum<?>) value).name()));
      } else if (value instanceof Optional) {
        add(key, ((Optional<?>) value).orElse(null), depth);
      } else if (value instanceof Map) {
        addMembers(key, (Map<?, ?>) value, "{}", depth);
      } else if (value instanceof Collection) {
        addMembers(key, items(((Collection<?>) value).toArray()), "[]", depth);
      } else if (value.getClass().isArray()) {
        addMembers(key, items(value), "[]", depth);
      } else if (isText(value)) {
        addLeaf(key, encoded(value.toString()));
      } else {
        addMembers(key, fields(value), "{}", depth);
      }
    }

    private void addMembers(String key, Map<?, ?> members, String ifEmpty, int depth) {
      boolean isEmpty = true;
      for (Map.Entry<?, ?> member : members.entrySet()) {
        if (!isFunction(member.getValue())) {
          String name = encoded(String.valueOf(member.getKey()));
          add(key.isEmpty() ? name : key + "." + name, member.getValue(), depth + 1);
          isEmpty = false;
        }
      }
      if (isEmpty && !key.isEmpty()) {
        addLeaf(key, ifEmpty);
      }
    }

    private void addLeaf(String key, String text) {
      if (key.isEmpty()) {
        throw new IllegalArgumentException("a state must have fields");
      } else if (key.equals("step")) {
        step = text;
      } else {
        leaves.add(Map.entry(key, text));
      }
    }

    private static Map<Integer, Object> items(Object array) {
      Map<Integer, Object> items = new HashMap<>();
      for (int index = 0; index < Array.getLength(array); index++) {
        items.put(index, Array.get(array, index));
      }
      return items;
    }

    private static Map<String, Object> fields(Object value) {
      Map<String, Object> fields = new HashMap<>();
      for (Class<?> type = value.getClass(); !isFromJdk(type); type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
            fields.putIfAbsent(field.getName(), read(field, value));
          }
        }
      }
      return fields;
    }

    private static Object read(Field field, Object owner) {
      try {
        field.setAccessible(true);
        return field.get(owner);
      } catch (IllegalAccessException denied) {
        throw new IllegalArgumentException("can't read " + field, denied);
      }
    }

    /** The JDK's own classes hide their fields. */
    private static boolean isText(Object value) {
      Class<?> type = value.getClass();
      if (!isFromJdk(type)) {
        return KOTLIN_UNSIGNED.matcher(type.getName()).matches();
      }
      if (value.toString().equals(type.getName() + "@" + Integer.toHexString(value.hashCode()))) {
        throw new IllegalArgumentException("a " + type.getName() + " has no state to print");
      }
      return true;
    }

    private static boolean isFromJdk(Class<?> type) {
      return type.getName().startsWith("java.");
    }

    private static boolean isFunction(Object value) {
      if (value == null) {
        return false;
      }
      Class<?> parent = value.getClass().getSuperclass();
      boolean isKotlins = parent != null && parent.getName().equals("kotlin.jvm.internal.Lambda");
      return isKotlins || value.getClass().isSynthetic();
    }

    private static String encoded(String text) {
      if (text.isEmpty()) {
        return "\"\"";
      }
      return ENCODED.matcher(text).replaceAll(found -> percentEncoded(found.group()));
    }

    private static String percentEncoded(String character) {
      StringBuilder encoded = new StringBuilder();
      for (byte part : character.getBytes(UTF_8)) {
        encoded.append(String.format(Locale.ROOT, "%%%02X", part));
      }
      return encoded.toString();
    }
  }

  /** Answers `parity audit libm`. Each double is the 16 hex digits of its bits. */
  private static final class Libm {
    private static final Map<String, DoubleBinaryOperator> FUNCTIONS =
        Map.ofEntries(
            Map.entry("exp", (x, y) -> Math.exp(x)),
            Map.entry("log", (x, y) -> Math.log(x)),
            Map.entry("sin", (x, y) -> Math.sin(x)),
            Map.entry("cos", (x, y) -> Math.cos(x)),
            Map.entry("atan", (x, y) -> Math.atan(x)),
            Map.entry("asin", (x, y) -> Math.asin(x)),
            Map.entry("acos", (x, y) -> Math.acos(x)),
            Map.entry("tan", (x, y) -> Math.tan(x)),
            Map.entry("log10", (x, y) -> Math.log10(x)),
            Map.entry("cbrt", (x, y) -> Math.cbrt(x)),
            Map.entry("expm1", (x, y) -> Math.expm1(x)),
            Map.entry("log1p", (x, y) -> Math.log1p(x)),
            Map.entry("sinh", (x, y) -> Math.sinh(x)),
            Map.entry("cosh", (x, y) -> Math.cosh(x)),
            Map.entry("tanh", (x, y) -> Math.tanh(x)),
            Map.entry("atan2", Math::atan2),
            Map.entry("pow", Math::pow),
            Map.entry("hypot", Math::hypot));

    static void answer(Value input, Printer out) {
      String name = input.get("function").asText();
      DoubleBinaryOperator function = FUNCTIONS.get(name);
      if (function == null) {
        throw new IllegalArgumentException("unknown function \"" + name + "\"");
      }
      double[] x = doubles(input.get("x"));
      double[] y = List.of("atan2", "pow", "hypot").contains(name) ? doubles(input.get("y")) : x;
      if (x.length != y.length) {
        throw new IllegalArgumentException("x and y differ in length");
      }
      StringBuilder results = new StringBuilder();
      for (int index = 0; index < x.length; index++) {
        double result = function.applyAsDouble(x[index], y[index]);
        String digits = Long.toHexString(Double.doubleToRawLongBits(result));
        results.append("0".repeat(16 - digits.length())).append(digits);
      }
      out.line(results.toString());
    }

    private static double[] doubles(Value value) {
      String hex = value.asText();
      if (hex.length() % 16 != 0) {
        throw new IllegalArgumentException("expected 16 hex digits for each double");
      }
      double[] doubles = new double[hex.length() / 16];
      for (int index = 0; index < doubles.length; index++) {
        long bits = Long.parseUnsignedLong(hex, index * 16, index * 16 + 16, 16);
        doubles[index] = Double.longBitsToDouble(bits);
      }
      return doubles;
    }
  }
}
