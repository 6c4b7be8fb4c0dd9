// Part of parity. SPDX-License-Identifier: MIT OR Apache-2.0

// Speaks parity's `serve` protocol for a Go engine. Copy this file beside the engine's main:
//
//	Serve(Ops{"half": func(input Value, out *Printer) error {
//		out.Line(Exact(input.Get("x").Float()/2, 2))
//		return nil
//	}})

package main

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"reflect"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode"
)

const (
	kitMark = "\x1e"
	// Beyond this, a double can't hold every integer.
	kitWholeLimit = 1 << 53
	kitDeepest    = 100
)

var (
	kitLineBreaks = regexp.MustCompile("[\r\n" + kitMark + "]+")
	kitDigits     = regexp.MustCompile("^-?[0-9]+$")
)

// Ops holds a handler for each op. An error or a panic fails its case.
type Ops map[string]func(input Value, out *Printer) error

type kitRequest struct {
	ID    uint64
	Op    string
	Input any
	Trace bool
}

// Serve answers requests until stdin closes. What a handler prints is among its case's lines.
func Serve(ops Ops) {
	requests := json.NewDecoder(bufio.NewReader(os.Stdin))
	requests.UseNumber()
	kitPrintLine(kitMark + "ready 1")
	for {
		var request kitRequest
		if err := requests.Decode(&request); err == io.EOF {
			return
		} else if err != nil {
			kitStop("can't read a request", err)
		}
		outcome := "ok"
		if err := kitAnswer(ops, request); err != nil {
			outcome = "error " + kitLineBreaks.ReplaceAllString(err.Error(), " ")
		}
		kitPrintLine(fmt.Sprintf("%s%d %s", kitMark, request.ID, outcome))
	}
}

func kitAnswer(ops Ops, request kitRequest) (err error) {
	handler := ops[request.Op]
	if handler == nil && request.Op == "parity.libm" {
		handler = kitLibm
	}
	if handler == nil {
		return fmt.Errorf("unknown op %q", request.Op)
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return handler(Value{"input", request.Input}, &Printer{Trace: request.Trace})
}

// Nothing is held back, since fmt.Println writes at once and must stay in order.
func kitPrintLine(text string) {
	if _, err := os.Stdout.WriteString(text + "\n"); err != nil {
		kitStop("can't write to stdout", err)
	}
}

func kitStop(what string, cause error) {
	fmt.Fprintf(os.Stderr, "parity_kit: %s: %v\n", what, cause)
	os.Exit(1)
}

// Exact is an exact number, which parity rounds to places in the same way for every engine.
func Exact(value float64, places int) string {
	return fmt.Sprintf("{%s:.%d}", Shortest(value), places)
}

// Shortest is the shortest text that reads back as the same value, the sign of zero included.
func Shortest(value float64) string {
	if value == 0 && math.Signbit(value) {
		return "-0.0"
	}
	// parity keeps an integer digit for digit, so a large double is not padded with zeros.
	if math.Abs(value) > kitWholeLimit && !math.IsInf(value, 0) {
		return strconv.FormatFloat(value, 'e', -1, 64)
	}
	return kitSpell(value)
}

// kitSpell spells a double as JavaScript does.
func kitSpell(value float64) string {
	size := math.Abs(value)
	switch {
	case math.IsInf(value, 1):
		return "Infinity"
	case math.IsInf(value, -1):
		return "-Infinity"
	case size >= 1e21 || (size < 1e-6 && size != 0):
		return strings.Replace(strconv.FormatFloat(value, 'e', -1, 64), "e-0", "e-", 1)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// Printer takes a case's lines.
type Printer struct {
	// Trace says whether a trace is wanted.
	Trace bool
	steps int
}

// Line prints one line of the case.
func (out *Printer) Line(text string) {
	kitPrintLine(text)
}

// Step prints the fields of a struct or a map as one line of the trace, if one is wanted.
// A field goes by the name in its json tag, if it has one.
func (out *Printer) Step(state any) {
	if !out.Trace {
		return
	}
	line := kitTraceLine{step: strconv.Itoa(out.steps)}
	out.steps++
	line.add("", reflect.ValueOf(state), 0)
	kitPrintLine(line.text())
}

// Value is a case's input, or a part of it. Asking for what it doesn't hold fails the case.
type Value struct {
	path string
	json any
}

// Has says whether this map has the key.
func (value Value) Has(key string) bool {
	_, found := kitAs[map[string]any](value, "a map")[key]
	return found
}

// Get gives what this map holds under the key.
func (value Value) Get(key string) Value {
	path := value.path + "." + key
	if !value.Has(key) {
		panic(path + " is missing")
	}
	return Value{path, kitAs[map[string]any](value, "a map")[key]}
}

// IsNull says whether it is null.
func (value Value) IsNull() bool {
	return value.json == nil
}

// Bool reads true or false.
func (value Value) Bool() bool {
	return kitAs[bool](value, "true or false")
}

// Text reads a string.
func (value Value) Text() string {
	return kitAs[string](value, "text")
}

// Float reads the nearest double.
func (value Value) Float() float64 {
	// The only error is that of a number too large, which comes with the infinity that is wanted.
	number, _ := kitAs[json.Number](value, "a number").Float64()
	return number
}

// Integer reads a signed or unsigned 64-bit integer, which arrives as a string beyond 2^53.
func (value Value) Integer() *big.Int {
	switch written := value.json.(type) {
	case json.Number:
		number := value.Float()
		if number == math.Trunc(number) && math.Abs(number) <= kitWholeLimit {
			return big.NewInt(int64(number))
		}
	case string:
		wide, _ := new(big.Int).SetString(written, 10)
		if kitDigits.MatchString(written) && (wide.IsInt64() || wide.IsUint64()) {
			return wide
		}
	}
	panic(value.isNot("a 64-bit integer"))
}

// Int64 reads a signed integer.
func (value Value) Int64() int64 {
	whole := value.Integer()
	if !whole.IsInt64() {
		panic(value.isNot("a signed 64-bit integer"))
	}
	return whole.Int64()
}

// Uint64 reads an unsigned integer.
func (value Value) Uint64() uint64 {
	whole := value.Integer()
	if !whole.IsUint64() {
		panic(value.isNot("an unsigned 64-bit integer"))
	}
	return whole.Uint64()
}

// List reads a list.
func (value Value) List() []Value {
	var items []Value
	for index, item := range kitAs[[]any](value, "a list") {
		items = append(items, Value{fmt.Sprintf("%s.%d", value.path, index), item})
	}
	return items
}

// Map reads a map.
func (value Value) Map() map[string]Value {
	members := map[string]Value{}
	for key := range kitAs[map[string]any](value, "a map") {
		members[key] = value.Get(key)
	}
	return members
}

func (value Value) isNot(wanted string) string {
	written, _ := json.Marshal(value.json)
	return fmt.Sprintf("%s: %s is not %s", value.path, written, wanted)
}

func kitAs[T any](value Value, wanted string) T {
	held, isWanted := value.json.(T)
	if !isWanted {
		panic(value.isNot(wanted))
	}
	return held
}

// kitTraceLine is a state as `step=N key=value`, in the same bytes as from every other kit.
type kitTraceLine struct {
	step   string
	leaves []kitLeaf
}

type kitLeaf struct {
	key, text string
}

type kitMember struct {
	name  string
	value reflect.Value
}

func (line *kitTraceLine) text() string {
	sort.Slice(line.leaves, func(one, other int) bool {
		if line.leaves[one].key == line.leaves[other].key {
			return line.leaves[one].text < line.leaves[other].text
		}
		return line.leaves[one].key < line.leaves[other].key
	})
	words := []string{"step=" + line.step}
	for _, leaf := range line.leaves {
		words = append(words, leaf.key+"="+leaf.text)
	}
	return strings.Join(words, " ")
}

func (line *kitTraceLine) add(key string, value reflect.Value, depth int) {
	if depth > kitDeepest {
		panic("the state contains itself, or is over 100 levels deep")
	}
	if text, isLeaf := kitLeafText(value); isLeaf {
		line.addLeaf(key, text)
		return
	}
	switch value.Kind() {
	case reflect.Interface:
		line.add(key, value.Elem(), depth)
	case reflect.Pointer:
		line.add(key, value.Elem(), depth+1)
	case reflect.Slice, reflect.Array:
		line.addMembers(key, kitItems(value), "[]", depth)
	case reflect.Map:
		line.addMembers(key, kitEntries(value), "{}", depth)
	case reflect.Struct:
		line.addMembers(key, kitFields(value), "{}", depth)
	default:
		panic(fmt.Sprintf("%s: a %s has no state to print", key, value.Type()))
	}
}

func (line *kitTraceLine) addMembers(key string, members []kitMember, ifEmpty string, depth int) {
	isEmpty := true
	for _, member := range members {
		if kitHeld(member.value).Kind() == reflect.Func {
			continue
		}
		inner := kitEncoded(member.name)
		if key != "" {
			inner = key + "." + inner
		}
		line.add(inner, member.value, depth+1)
		isEmpty = false
	}
	if isEmpty && key != "" {
		line.addLeaf(key, ifEmpty)
	}
}

func (line *kitTraceLine) addLeaf(key, text string) {
	switch key {
	case "step":
		line.step = text
	case "":
		panic("a state must have fields")
	default:
		line.leaves = append(line.leaves, kitLeaf{key, text})
	}
}

func kitLeafText(value reflect.Value) (text string, isLeaf bool) {
	switch {
	case !value.IsValid():
		return "null", true
	case value.CanFloat():
		return kitSpell(value.Float()), true
	case value.CanInt(), value.CanUint(), value.Kind() == reflect.Bool:
		return kitPlainText(value), true
	case value.Kind() == reflect.String:
		return kitEncoded(value.String()), true
	case value.Type() == reflect.TypeOf(big.Int{}) && value.CanInterface():
		whole := value.Interface().(big.Int)
		return whole.String(), true
	}
	return "", false
}

// kitPlainText ignores a String method, which an unexported field couldn't be asked for.
func kitPlainText(value reflect.Value) string {
	switch {
	case value.CanInt():
		return strconv.FormatInt(value.Int(), 10)
	case value.CanUint():
		return strconv.FormatUint(value.Uint(), 10)
	}
	return fmt.Sprint(value)
}

func kitHeld(value reflect.Value) reflect.Value {
	if value.Kind() == reflect.Interface {
		return value.Elem()
	}
	return value
}

func kitItems(list reflect.Value) (members []kitMember) {
	for index := 0; index < list.Len(); index++ {
		members = append(members, kitMember{strconv.Itoa(index), list.Index(index)})
	}
	return members
}

func kitEntries(entries reflect.Value) (members []kitMember) {
	for entry := entries.MapRange(); entry.Next(); {
		members = append(members, kitMember{kitPlainText(entry.Key()), entry.Value()})
	}
	return members
}

func kitFields(owner reflect.Value) (members []kitMember) {
	for index := 0; index < owner.NumField(); index++ {
		field := owner.Type().Field(index)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct:
			members = append(members, kitFields(owner.Field(index))...)
		case name == "":
			members = append(members, kitMember{field.Name, owner.Field(index)})
		case name != "-":
			members = append(members, kitMember{name, owner.Field(index)})
		}
	}
	return members
}

func kitEncoded(text string) string {
	if text == "" {
		return `""`
	}
	var encoded strings.Builder
	for _, character := range text {
		if !unicode.IsSpace(character) && character != '=' && character != '%' {
			encoded.WriteRune(character)
			continue
		}
		for _, part := range []byte(string(character)) {
			fmt.Fprintf(&encoded, "%%%02X", part)
		}
	}
	return encoded.String()
}

var kitUnary = map[string]func(float64) float64{
	"exp": math.Exp, "log": math.Log, "sin": math.Sin, "cos": math.Cos,
	"atan": math.Atan, "asin": math.Asin, "acos": math.Acos, "tan": math.Tan,
	"log2": math.Log2, "log10": math.Log10, "log1p": math.Log1p, "expm1": math.Expm1,
	"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh, "cbrt": math.Cbrt,
	"asinh": math.Asinh, "acosh": math.Acosh, "atanh": math.Atanh,
}

var kitBinary = map[string]func(float64, float64) float64{
	"atan2": math.Atan2, "pow": math.Pow, "hypot": math.Hypot,
}

// kitLibm answers `parity audit libm`. Each double is the 16 hex digits of its bits.
func kitLibm(input Value, out *Printer) error {
	name := input.Get("function").Text()
	x := kitDoubles(input.Get("x"))
	y := x
	function := kitBinary[name]
	if function != nil {
		y = kitDoubles(input.Get("y"))
	} else if unary := kitUnary[name]; unary != nil {
		function = func(x, _ float64) float64 { return unary(x) }
	} else {
		return fmt.Errorf("unknown function %q", name)
	}
	if len(x) != len(y) {
		return errors.New("x and y differ in length")
	}
	results := make([]byte, 8*len(x))
	for index := range x {
		binary.BigEndian.PutUint64(results[8*index:], math.Float64bits(function(x[index], y[index])))
	}
	out.Line(hex.EncodeToString(results))
	return nil
}

func kitDoubles(value Value) (doubles []float64) {
	bytes, err := hex.DecodeString(value.Text())
	if err != nil || len(bytes)%8 != 0 {
		panic("expected 16 hex digits for each double")
	}
	for start := 0; start < len(bytes); start += 8 {
		doubles = append(doubles, math.Float64frombits(binary.BigEndian.Uint64(bytes[start:])))
	}
	return doubles
}
