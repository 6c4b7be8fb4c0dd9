// Part of parity. SPDX-License-Identifier: MIT OR Apache-2.0

// Speaks parity's `serve` protocol for a C# engine, from .NET 8 on. Compile this file with the engine:
//
//     ParityKit.Serve(new() {
//         ["half"] = (input, output) => output.Line(ParityKit.Exact(input["x"].AsDouble() / 2, 2)),
//     });

#nullable enable

using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.Json;
using System.Text.RegularExpressions;
using static System.Globalization.CultureInfo;
using NumberStyles = System.Globalization.NumberStyles;

/// <summary>Serves an engine's ops to parity.</summary>
internal static class ParityKit
{
    private const string Mark = "\u001e";
    // Beyond this, a double can't hold every integer.
    private const double WholeLimit = 1L << 53;
    // JavaScript uses an exponent once there are more digits than this before the point.
    private const int PlainDigits = 21;

    private static readonly UTF8Encoding Utf8 = new(encoderShouldEmitUTF8Identifier: false);
    // Nothing is held back, so a logger that already has Console.Out stays in order.
    private static readonly TextWriter Stdout = TextWriter.Synchronized(
        new StreamWriter(Console.OpenStandardOutput(), Utf8, 1 << 16) { AutoFlush = true, NewLine = "\n" });

    /// <summary>Answers one case. What it throws fails the case.</summary>
    public delegate void Op(Value input, Printer output);

    /// <summary>Answers requests until stdin closes, then exits. Console.Out is among a case's lines.</summary>
    public static void Serve(Dictionary<string, Op> ops)
    {
        var handlers = new Dictionary<string, Op>(ops);
        handlers.TryAdd("parity.libm", Libm.Answer);
        Console.Out.NewLine = "\n";
        Console.SetOut(Stdout);
        using var requests = new StreamReader(Console.OpenStandardInput(), Utf8);
        Stdout.WriteLine($"{Mark}ready 1");
        while (requests.ReadLine() is string text)
        {
            using var document = JsonDocument.Parse(text, new JsonDocumentOptions { MaxDepth = 1000 });
            var request = document.RootElement;
            Stdout.WriteLine($"{Mark}{request.GetProperty("id").GetRawText()} {Outcome(handlers, request)}");
        }
        // A thread that the engine left running must not keep the process alive.
        Environment.Exit(0);
    }

    /// <summary>An exact number, which parity rounds to places in the same way for every engine.</summary>
    public static string Exact(double value, int places) => $"{{{Shortest(value)}:.{places}}}";

    /// <summary>An exact number that keeps every digit of an integer.</summary>
    public static string Exact<T>(T value, int places) where T : INumberBase<T> =>
        $"{{{(value is float single ? Shortest(single) : value.ToString(null, InvariantCulture))}:.{places}}}";

    /// <summary>The shortest text that reads back as the same value, the sign of zero included.</summary>
    public static string Shortest(double value)
    {
        if (value == 0 && double.IsNegative(value)) return "-0.0";
        // parity keeps an integer digit for digit, so a large double is not padded with zeros.
        return Spell(value, Math.Abs(value) > WholeLimit ? 0 : PlainDigits);
    }

    private static string Outcome(Dictionary<string, Op> handlers, JsonElement request)
    {
        var op = request.GetProperty("op");
        if (!handlers.TryGetValue(op.GetString()!, out var handler)) return $"error unknown op {op.GetRawText()}";
        // Nothing could wait for it, so its lines would land in a later case.
        if (handler.Method.IsDefined(typeof(AsyncStateMachineAttribute)))
        {
            throw new NotSupportedException($"the op {op.GetRawText()} is async; wait for its task instead");
        }
        try
        {
            handler(new Value("input", request.GetProperty("input")), new Printer(request));
            return "ok";
        }
        catch (Exception thrown) when (!IsCrash(thrown))
        {
            return Regex.Replace($"error {thrown.GetType().Name}: {thrown.Message}", $"[\r\n{Mark}]+", " ");
        }
    }

    // A broken engine must not count as refusing the input.
    private static bool IsCrash(Exception thrown) =>
        thrown is OutOfMemoryException or TypeLoadException or TypeInitializationException or MissingMemberException;

    // Spells a double as JavaScript does.
    private static string Spell(double value, int plainDigits)
    {
        if (!double.IsFinite(value) || value == 0) return value.ToString(InvariantCulture);
        var sign = value < 0 ? "-" : "";
        var parts = FewestDigits(Math.Abs(value)).Split('E');
        var padded = parts[0].Replace(".", "");
        var digits = padded.Trim('0');
        var point = parts[0].Split('.')[0].Length - (padded.Length - padded.TrimStart('0').Length);
        if (parts.Length > 1) point += int.Parse(parts[1], InvariantCulture);
        if (point <= -6 || point > plainDigits)
        {
            var mantissa = digits.Length > 1 ? digits.Insert(1, ".") : digits;
            return sign + mantissa + (point > 0 ? "e+" : "e") + (point - 1).ToString(InvariantCulture);
        }
        if (point <= 0) return sign + "0." + new string('0', -point) + digits;
        return sign + (point < digits.Length ? digits.Insert(point, ".") : digits.PadRight(point, '0'));
    }

    // For a few powers of two, .NET's shortest digits read back as the double below.
    private static string FewestDigits(double value)
    {
        var shortest = value.ToString("R", InvariantCulture);
        return double.Parse(shortest, InvariantCulture) == value ? shortest : value.ToString("E16", InvariantCulture);
    }

    /// <summary>Takes a case's lines.</summary>
    public sealed class Printer
    {
        private long steps;

        internal Printer(JsonElement request) =>
            Trace = request.TryGetProperty("trace", out var trace) && trace.GetBoolean();

        /// <summary>Whether a trace is wanted.</summary>
        public bool Trace { get; }

        /// <summary>Prints one line of the case.</summary>
        public void Line(string text) => Stdout.WriteLine(text);

        /// <summary>Prints the fields of an object or a map as one line of the trace, if one is wanted.</summary>
        public void Step<T>(T state)
        {
            if (Trace) Line(new TraceLine(state, steps++).ToString());
        }
    }

    /// <summary>A case's input, or a part of it. Asking for what it doesn't hold fails the case.</summary>
    public sealed class Value
    {
        private readonly string path;
        private readonly JsonElement json;

        internal Value(string path, JsonElement json)
        {
            this.path = path;
            this.json = json;
        }

        public Value this[string key] =>
            Has(key)
                ? new($"{path}.{key}", json.GetProperty(key))
                : throw new FormatException($"{path}.{key} is missing");

        public bool IsNull => json.ValueKind == JsonValueKind.Null;

        public bool Has(string key) => As(JsonValueKind.Object, "a map").TryGetProperty(key, out _);

        public bool AsBoolean() =>
            json.ValueKind == JsonValueKind.True || As(JsonValueKind.False, "true or false").GetBoolean();

        public string AsText() => As(JsonValueKind.String, "text").GetString()!;

        public double AsDouble() => double.Parse(As(JsonValueKind.Number, "a number").GetRawText(), InvariantCulture);

        /// <summary>A signed or unsigned 64-bit integer, which arrives as a string when it is beyond 2^53.</summary>
        public BigInteger AsInteger()
        {
            if (json.ValueKind == JsonValueKind.Number)
            {
                var number = AsDouble();
                if (double.IsInteger(number) && Math.Abs(number) <= WholeLimit) return new BigInteger(number);
            }
            else if (json.ValueKind == JsonValueKind.String && Regex.IsMatch(AsText(), @"\A-?[0-9]+\z"))
            {
                var wide = BigInteger.Parse(AsText(), InvariantCulture);
                if (wide >= long.MinValue && wide <= ulong.MaxValue) return wide;
            }
            throw IsNot("a 64-bit integer");
        }

        public int AsInt() => (int)Within(int.MinValue, int.MaxValue, "a signed 32-bit integer");

        public long AsLong() => (long)Within(long.MinValue, long.MaxValue, "a signed 64-bit integer");

        public ulong AsULong() => (ulong)Within(0, ulong.MaxValue, "an unsigned 64-bit integer");

        public List<Value> AsList() =>
            As(JsonValueKind.Array, "a list").EnumerateArray()
                .Select((item, at) => new Value($"{path}.{at}", item))
                .ToList();

        public Dictionary<string, Value> AsMap() =>
            As(JsonValueKind.Object, "a map").EnumerateObject().ToDictionary(one => one.Name, one => this[one.Name]);

        public override string ToString() => json.GetRawText();

        private BigInteger Within(BigInteger least, BigInteger most, string wanted)
        {
            var whole = AsInteger();
            return whole >= least && whole <= most ? whole : throw IsNot(wanted);
        }

        private JsonElement As(JsonValueKind kind, string wanted) =>
            json.ValueKind == kind ? json : throw IsNot(wanted);

        private FormatException IsNot(string wanted) => new($"{path}: {this} is not {wanted}");
    }

    // A state as `step=N key=value`, in the same bytes as from every other kit.
    private sealed class TraceLine
    {
        private const int Deepest = 100;
        private const BindingFlags OwnFields =
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        private static readonly Comparer<string> ByCodePoint = Comparer<string>.Create(
            (one, other) => Utf8.GetBytes(one).AsSpan().SequenceCompareTo(Utf8.GetBytes(other)));

        private readonly List<(string Key, string Text)> leaves = new();
        private string step;

        public TraceLine(object? state, long earlierSteps)
        {
            step = Plain(earlierSteps);
            Add("", state, 0);
        }

        public override string ToString()
        {
            var sorted = leaves.OrderBy(leaf => leaf.Key, ByCodePoint).ThenBy(leaf => leaf.Text, ByCodePoint);
            return $"step={step}" + string.Concat(sorted.Select(leaf => $" {leaf.Key}={leaf.Text}"));
        }

        private void Add(string key, object? value, int depth)
        {
            if (depth > Deepest) throw new ArgumentException("the state contains itself, or is over 100 levels deep");
            if (LeafText(value) is string text)
            {
                AddLeaf(key, text);
            }
            else if (value is IDictionary map)
            {
                AddMembers(key, map.Keys.Cast<object>().Select(name => (Plain(name), map[name])), "{}", depth);
            }
            else if (value is IEnumerable list)
            {
                AddMembers(key, list.Cast<object?>().Select((item, at) => (Plain(at), item)), "[]", depth);
            }
            else if (value is ITuple tuple)
            {
                AddMembers(key, Enumerable.Range(0, tuple.Length).Select(at => (Plain(at), tuple[at])), "[]", depth);
            }
            else
            {
                AddMembers(key, Fields(value!), "{}", depth);
            }
        }

        private void AddMembers(
            string key, IEnumerable<(string Name, object? Value)> members, string ifEmpty, int depth)
        {
            var kept = members.Where(member => member.Value is not Delegate).ToList();
            foreach (var (name, value) in kept)
            {
                Add(key == "" ? Encoded(name) : $"{key}.{Encoded(name)}", value, depth + 1);
            }
            if (kept.Count == 0 && key != "") AddLeaf(key, ifEmpty);
        }

        private void AddLeaf(string key, string text)
        {
            if (key == "") throw new ArgumentException("a state must have fields");
            if (key == "step") step = text;
            else leaves.Add((key, text));
        }

        private static string? LeafText(object? value) => value switch
        {
            null => "null",
            bool truth => truth ? "true" : "false",
            double number => Spell(number, PlainDigits),
            float number => Spell(number, PlainDigits),
            string or char or Enum or BigInteger or Int128 or UInt128 or decimal => Encoded(Plain(value)),
            _ => value.GetType().IsPrimitive ? Plain(value) : null,
        };

        private static IEnumerable<(string, object?)> Fields(object value)
        {
            for (var type = value.GetType(); type != null; type = type.BaseType)
            {
                foreach (var field in type.GetFields(OwnFields))
                {
                    // The field behind a property X is called <X>k__BackingField.
                    yield return (field.Name.TrimStart('<').Split('>')[0], field.GetValue(value));
                }
            }
        }

        private static string Plain(object value) => Convert.ToString(value, InvariantCulture) ?? "";

        private static string Encoded(string text) =>
            text == "" ? "\"\"" : Regex.Replace(text, @"[\s=%]", found => Uri.EscapeDataString(found.Value));
    }

    // Answers `parity audit libm`. Each double is the 16 hex digits of its bits.
    private static class Libm
    {
        public static void Answer(Value input, Printer output)
        {
            var name = input["function"].AsText();
            Func<double, double, double> function = name switch
            {
                "exp" => (x, _) => Math.Exp(x),
                "log" => (x, _) => Math.Log(x),
                "sin" => (x, _) => Math.Sin(x),
                "cos" => (x, _) => Math.Cos(x),
                "atan" => (x, _) => Math.Atan(x),
                "asin" => (x, _) => Math.Asin(x),
                "acos" => (x, _) => Math.Acos(x),
                "tan" => (x, _) => Math.Tan(x),
                "log2" => (x, _) => Math.Log2(x),
                "log10" => (x, _) => Math.Log10(x),
                "cbrt" => (x, _) => Math.Cbrt(x),
                "sinh" => (x, _) => Math.Sinh(x),
                "cosh" => (x, _) => Math.Cosh(x),
                "tanh" => (x, _) => Math.Tanh(x),
                "asinh" => (x, _) => Math.Asinh(x),
                "acosh" => (x, _) => Math.Acosh(x),
                "atanh" => (x, _) => Math.Atanh(x),
                "atan2" => Math.Atan2,
                "pow" => Math.Pow,
                "hypot" => double.Hypot,
                _ => throw new FormatException($"unknown function \"{name}\""),
            };
            var first = Doubles(input["x"].AsText());
            var second = name is "atan2" or "pow" or "hypot" ? Doubles(input["y"].AsText()) : first;
            if (first.Length != second.Length) throw new FormatException("x and y differ in length");
            var results = first.Zip(second, function).Select(BitConverter.DoubleToUInt64Bits);
            output.Line(string.Concat(results.Select(bits => bits.ToString("x16", InvariantCulture))));
        }

        private static double[] Doubles(string hex)
        {
            if (hex.Length % 16 != 0) throw new FormatException("expected 16 hex digits for each double");
            var bits = hex.Chunk(16).Select(digits => ulong.Parse(digits, NumberStyles.HexNumber, InvariantCulture));
            return bits.Select(BitConverter.UInt64BitsToDouble).ToArray();
        }
    }
}
