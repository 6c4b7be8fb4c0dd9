//! What a library's result and its trace print, in the same bytes from both languages.

use super::both;
use crate::support::Project;

const SCRIPT: &str = "class Ball { y = 2; x = 1; } class Secret { #n = 1; a = 1; get n() { return this.#n; } }
const kept = new WeakMap(); class Boxed { a = 1; get n() { return kept.get(this); } }
const loop = []; loop.push(loop);";
const MODULE: &str = "import array, dataclasses, datetime, enum
@dataclasses.dataclass
class Ball:
    y: int = 2
    x: int = 1
class Side(enum.Enum):
    LEFT = 'left'
class Page(list):
    def __init__(self): self.total = 1
class Found(dict):
    def __init__(self): self.total = 1
loop = []
loop.append(loop)";

/// Case `n` gives the nth of each list of expressions.
fn choosing(js: &[&str], py: &[&str], suite: &str) -> Project {
    let script = format!("{SCRIPT}\nexport const all = [{}];", js.join(",\n"));
    let module = format!("{MODULE}\nvalues = [{}]", py.join(",\n"));
    both([&script, "all[n]"], [&module, "values[n]"], suite)
}

#[test]
fn a_value_has_the_same_bytes_from_both_languages() {
    let rows = [
        ("'a \"b\"'", "'a \"b\"'", r#"a "b""#),
        ("null", "None", "null"),
        ("[true, 1, -0, NaN, -Infinity]", "(True, 1.0, -0.0, float('nan'), -1e999)", "[true,1,-0,NaN,-Infinity]"),
        ("[1e21, 1e20, 1e-7, 1.5e-6]", "[1e21, 1e20, 1e-7, 1.5e-6]", "[1e+21,100000000000000000000,1e-7,0.0000015]"),
        ("[2 ** 60, -(2 ** 60)]", "[2 ** 60, -2.0 ** 60]", "[1152921504606846976,-1152921504606846976]"),
        ("new Set([[-0, 5], [0, 1]])", "{(-0.0, 5), (0, 1)}", r#"{"$set":[[0,1],[-0,5]]}"#),
        ("2n ** 70n", "2 ** 70", "1180591620717411303424"),
        ("{ '😀': 1, '￮': 2, 10: 3, 9: 4 }", "{'😀': 1, '￮': 2, '10': 3, '9': 4}", r#"{"10":3,"9":4,"￮":2,"😀":1}"#),
        (r"['\n\x01\ud800']", r"['\n\x01\ud800']", r#"["\n\u0001\ud800"]"#),
        ("new Set([2, 1])", "{2, 1}", r#"{"$set":[1,2]}"#),
        ("{ $set: [1, 2] }", "{'$set': [1, 2]}", r#"{"$map":[["$set",[1,2]]]}"#),
        ("new Map([[1, 'a']])", "{1: 'a'}", r#"{"$map":[[1,"a"]]}"#),
        ("new Map([['1', 'a']])", "{'1': 'a'}", r#"{"1":"a"}"#),
        ("[Buffer.from('a'), Float64Array.of(0.5)]", "[b'a', array.array('d', [0.5])]", "[[97],[0.5]]"),
        ("new Ball()", "Ball()", r#"{"x":1,"y":2}"#),
        ("[{ toJSON: () => 'left' }]", "[Side.LEFT]", r#"["left"]"#),
    ];
    let suite = "compare: { negative_zero: keep }\ncases:\n  - { name: '{n}', expect_file: '{n}.txt', matrix: ";
    let suite = format!("{suite}{{ n: {{ from: 0, to: {} }} }} }}", rows.len() - 1);
    let project = choosing(&rows.map(|row| row.0), &rows.map(|row| row.1), &suite);
    for (n, (_, _, json)) in rows.iter().enumerate() {
        project.write(&format!("suites/{n}.txt"), format!("{json}\n"));
    }
    project.run("").exits(0).says("16 cases");
}

#[test]
fn a_negative_zero_in_a_list_folds_unless_it_is_kept() {
    let (js, py) = (["[[-0, 5], new Set([[-0, 5], [0, 1]])]"], ["[[0, 5], {(0, 5), (0, 1)}]"]);
    let suite = "cases: [{ name: a, input: { n: 0 } }]";
    choosing(&js, &py, suite).run("").exits(0);
    choosing(&js, &py, &format!("compare: {{ rules: [{{ json: true }}] }}\n{suite}")).run("").exits(0);
    choosing(&js, &py, &format!("compare: {{ negative_zero: keep }}\n{suite}")).run("").exits(1).says("[[-0,5]");
}

#[test]
fn doubles_of_every_size_are_spelt_alike() {
    let suite = "cases: [{ name: '{x}e{n}', matrix: { x: [1, 1.25, 9.876543210987654], n: { from: -30, to: 30 } } }]";
    both(["", "Number(`${x}e${n}`)"], ["", "float(f'{x}e{n}')"], suite).run("").exits(0).says("183 cases");
}

#[test]
fn what_cant_be_printed_is_neither_an_answer_nor_a_refusal() {
    let js = [
        "loop",
        "{ f() {} }",
        "new Secret()",
        "/a/",
        "'\\ud800'",
        "new Boxed()",
        "Object.assign(new Map(), { total: 1 })",
    ];
    let py = ["loop", "{'f': lambda: 1}", "object()", "datetime.date.today()", "'\\ud800'", "Page()", "Found()"];
    let project = choosing(&js, &py, "refused: true\ncases: [{ name: '{n}', matrix: { n: { from: 0, to: 6 } } }]");
    let ran = project.run("").exits(1).says("its result can't be printed: it holds itself").never_says("answered");
    assert_eq!(ran.failures(), [0, 1, 2, 3, 4, 5, 6].map(|n| format!("s/{n} error js,py")));
}

#[test]
fn a_function_that_only_prints_has_no_result_line() {
    let suite = "cases: [{ name: a, expect: [hello] }]";
    both(["", "console.log('hello')"], ["", "print('hello')"], suite).run("").exits(0);
    both(["", "lib.vesion"], ["", "print(end='')"], "cases: [{ name: a }]").run("").exits(1).says("printed nothing");
}

#[test]
fn a_step_is_one_sorted_line_and_only_in_a_trace() {
    let script = "export function play(out) {
        out.step({ z: -0, ball: { x: 1e21, on: true }, cells: [1, null], no: [], map: {}, 'a b': 'x=1%\\u00a0', e: '', f() {} });
        out.step({ step: 7, big: 2n ** 64n });
        out.step({ y: Y });
        return null;
    }";
    let module = "def play(out):
        out.step({'z': -0.0, 'ball': {'x': 1e21, 'on': True}, 'cells': (1, None), 'no': [], 'map': {}, 'a b': 'x=1%\\xa0', 'e': '', 'f': len})
        out.step({'step': 7, 'big': 2 ** 64})
        out.step({'y': 1.0})";
    let project =
        both([&script.replace('Y', "1"), "play(out)"], [module, "play(out)"], "cases: [{ name: a, expect: ['null'] }]");
    project.run("").exits(0);
    let trace = r#"step=0 a%20b=x%3D1%25%C2%A0 ball.on=true ball.x=1e+21 cells.0=1 cells.1=null e="" map={} no=[] z=-0
        step=7 big=18446744073709551616
        step=2 y=1
        null"#;
    for engine in ["js", "py"] {
        project.parity(&format!("show s/a --trace --raw --engine {engine}")).exits(0).says(trace);
    }
}

#[test]
fn a_step_shows_a_date_and_never_prints_hidden_state_as_empty() {
    let script = "export class Dice { #n = 1; roll() { return this.#n; } }";
    let tracing = |call| both([script, call], ["", "1"], "cases: [{ name: a }]");
    let show = "show s/a --trace --raw --engine js";
    tracing("'out.step({ at: new Date(0) }) ?? 1'").parity(show).exits(0).says("step=0 at=1970-01-01T00:00:00.000Z");
    tracing("'out.step({ dice: new Dice() }) ?? 1'").parity(show).exits(1).says("dice has only private fields");
}
