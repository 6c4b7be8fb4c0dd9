//! `--bits`, and the run on one maths library with which `diff` finds a cause.

mod cause;
mod reach;
mod verdict;

use crate::support::Project;

const MANY: &str = "cases: [{ name: 'n{n}', matrix: { n: { from: 1, to: 40 } } }]";
const ONE: &str = "cases: [{ name: one, input: { n: 1 } }]";

/// Adds the `exec` engine `c`, which runs `body` with the case's `n` as `x`.
fn add_c(project: &Project, body: &str, flags: &str) {
    let includes = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>";
    let source = format!("{includes}\nint main(int n, char **words) {{ double x = atof(words[1]); {body} }}");
    let build = format!("cc -O2 -ffp-contract=off {flags} -o {{out}} engine.c -lm");
    project.write("engine.c", source);
    project.append("parity.yaml", &format!("  c: {{ build: '{build}', exec: '{{out}} {{n}}' }}\n"));
}

/// Adds the engine `python`, which prints the exact number `expression` of `x`.
fn add_python(project: &Project, expression: &str) {
    project.write("engine.py", format!("from math import *\ndef value(x): return {expression}\n"));
    project.append("parity.yaml", "  python: { python: engine.py, call: 'exact(value(n), 3)' }\n");
}

/// The body of a Node engine that prints the exact number `expression` of `x`.
fn printing(expression: &str) -> String {
    format!("const x = input.n; out.line(exact({expression}, 3));")
}
