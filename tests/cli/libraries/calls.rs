//! What `call` can see, and mistakes in it.

use super::both;
use crate::support::Project;

const SCRIPT: &str = "export const size = 100; export function root(x) { if (x < 0) throw new RangeError('negative'); return Math.sqrt(x); }";
const MODULE: &str =
    "import math\nsize = 100\ndef root(x):\n    if x < 0: raise ValueError('negative')\n    return math.sqrt(x)";
const REFUSED: &str = "cases: [{ name: a, input: { x: -1 }, refused: true }]";

fn calling(js: &str, py: &str, suite: &str) -> Project {
    both([SCRIPT, js], [MODULE, py], suite)
}

#[test]
fn an_input_hides_an_export_and_any_name_is_in_input() {
    let call = r#"'[size, lib.size, input["first name"], input["class"], exact(0.125, 1)]'"#;
    let suite = r#"cases:
  - name: a
    input: { size: 1, first name: "'); throw 1 //", class: 2 }
    expect: ['[1,100,"''); throw 1 //",2,"0.1"]']"#;
    calling(call, call, suite).run("").exits(0);
}

#[test]
fn an_input_that_paritys_own_name_hides_is_an_error() {
    let suite = "cases: [{ name: a, input: { input: 4 }, expect: [2] }]";
    calling("root(input)", "root(4)", suite)
        .parity("run")
        .exits(2)
        .says("hides the input `input`")
        .says("parity.yaml:4");
    calling("root(input.input)", "root(input['input'])", suite).run("").exits(0);
}

#[test]
fn a_promise_is_awaited_and_its_rejection_is_a_refusal() {
    let script = "export async function half(x) { await null; if (x < 0) throw 'negative'; return x / 2; }";
    let module = "async def half(x):\n    if x < 0: raise ValueError('negative')\n    return x / 2";
    let suite =
        "cases: [{ name: a, input: { x: 3 }, expect: [1.5] }, { name: b, input: { x: -1 }, refused: negative }]";
    for call in ["half(x)", "1 * await half(x)"] {
        both([script, call], [module, call], suite).run("").exits(0);
    }
}

#[test]
fn a_mistake_in_call_is_never_a_refusal() {
    calling("root(x)", "root(x)", REFUSED).run("").exits(0);
    for (call, message) in
        [("root(x", "is no expression"), ("root(x)) + (1", "is no expression"), ("x + rot(x)", "uses `rot`")]
    {
        calling(call, "root(x)", REFUSED).parity("run").exits(2).says(message).says("parity.yaml:4");
        calling("root(x)", call, REFUSED).parity("run").exits(2).says(message).says("parity.yaml:7");
    }
    calling("lib.rot(x)", "root(y=x)", REFUSED).run("").exits(1).fails_on(&["s/a error js,py"]).says("parity.yaml:7");
}

#[test]
fn what_call_does_with_an_answer_is_never_a_refusal() {
    let (script, module) = ("export const none = () => [];", "def none(): return []");
    for (js, py) in [
        ("exact(none()[0], 2)", "exact(none(), 2)"),
        ("exact(x)", "exact(x)"),
        ("BigInt(none().length + 0.5)", "none()[0]"),
        ("1n / BigInt(none().length)", "1 / len(none())"),
    ] {
        both([script, js], [module, py], REFUSED).run("").exits(1).fails_on(&["s/a error js,py"]);
    }
}

#[test]
fn a_throw_in_call_and_a_function_in_c_can_refuse() {
    let js = "'(() => { throw new Error(`no root of ${x}`); })()'";
    calling(js, "math.sqrt(x)", REFUSED).run("").exits(0);
}

#[test]
fn endless_recursion_is_no_refusal() {
    let module = "def deep(x): return x * deep(x - 1)";
    both([SCRIPT, "root(x)"], [module, "deep(x)"], REFUSED).run("").exits(1).fails_on(&["s/a error py"]);
}

#[test]
fn a_sibling_module_wins_over_one_that_the_loader_has_imported() {
    let module = "import numbers\ndef size(): return numbers.SIZE";
    let project = both([SCRIPT, "size"], [module, "size()"], "cases: [{ name: a, expect: [100] }]");
    project.write("numbers.py", "SIZE = 100").run("").exits(0);
}

#[test]
fn a_name_that_a_lazy_module_lacks_is_no_refusal() {
    let module = "def __getattr__(name): raise AttributeError(name)";
    both([SCRIPT, "root(x)"], [module, "lib.rot(x)"], REFUSED).run("").exits(1).fails_on(&["s/a error py"]);
}

#[test]
fn a_name_that_the_expression_declares_is_no_mistake() {
    let js = r#"'[{ x }].map(({ x: side, more = 0x1n }) => root(side) + (typeof none).length * 0 /* a b */ + `${/y z/.flags}`)[0]'"#;
    let py = "'[(lambda side: root(x=side))(y := each) + 0 * y for each in [x]][0]'";
    calling(js, py, "cases: [{ name: a, input: { x: 4 }, expect: [2] }]").run("").exits(0);
}

#[test]
fn an_input_that_no_call_uses_is_an_error_as_for_exec() {
    let suite = "cases: [{ name: '{x}', matrix: { x: [1, 4] } }]";
    calling("root(4) + 'x'.length", "root(x=4) + 1", suite).parity("run").exits(2).says("no `call` uses it");
    calling("'[{ x: 1 }, { y: 1, x : 2 }]'", "root(4)", suite).parity("run").exits(2).says("no `call` uses it");
    calling("root(4)", "'{x: 1}'", suite).run("").exits(1);
    calling("root(...Object.values(input))", "root(**input)", suite).run("").exits(0);
    let two_ops = "defaults: { x: 1 }\ncases: [{ name: a, op: up }, { name: b, op: down }]";
    calling("root(x)", "root(x)", two_ops).parity("run").exits(2).says("an expression for each op");
    calling("{ up: root(x) }", "root(x)", two_ops).parity("run").exits(2).says("`call` has nothing for the op `down`");
}

#[test]
fn a_key_that_has_no_effect_is_an_error() {
    for (engine, message) in [
        ("javascript: a.js", "needs `call`"),
        ("serve: a, call: f()", "has `call`, which is for"),
        ("python: a, call: f(), runtimes: [node]", "has `runtimes`, which is for"),
        ("python: a, call: f(), exec: a", "needs exactly one of"),
        ("python: a, call: f(), stdin: a", "has `stdin`, which is for"),
        ("javascript: a, call: f(), runtimes: []", "names no runtime"),
        ("javascript: a, call: f(), runtimes: [nod]", "did you mean `node`"),
        ("javascript: a, call: f(), runtimes: [bun, bun]", "two engines are called `a@bun`"),
        ("javascript: a, call: f(), runtimes: [{ name: b, browser: open }]", "needs `{url}`"),
    ] {
        let project = Project::new(&format!("engines:\n  a: {{ {engine} }}"), REFUSED);
        project.parity("list").exits(2).says(message).says("parity.yaml:2");
    }
}

#[test]
fn statements_and_a_missing_page_get_advice() {
    let advice = "put statements in a function, and call it";
    calling("const y = root(x); return y", "root(x)", REFUSED).parity("run").exits(2).says(advice);
    calling("() => root(x)", "root(x)", REFUSED).parity("run").exits(1).says(advice);
    calling("root(x", "root(x)", REFUSED).parity("run").exits(2).never_says(advice);
    calling("(() => { const y = root(x); return y; })()", "root(x)", REFUSED).run("").exits(0);
    let in_a_page = both(["document.title = 'Golf';", "x"], ["", "x"], REFUSED);
    in_a_page.parity("run").exits(2).says("document is not defined").says("add `runtimes: [chromium]`");
}
