//! `javascript` and `python` engines.

mod browser;
mod calls;
mod loading;
mod results;
mod runtimes;

use crate::support::Project;

/// The engines `js` and `py`, each a library's text and its `call`. The calls are on lines 4 and 7.
fn both([script, js_call]: [&str; 2], [module, py_call]: [&str; 2], suite: &str) -> Project {
    let js = format!("  js:\n    javascript: lib.mjs\n    call: {js_call}\n");
    let py = format!("  py:\n    python: lib.py\n    call: {py_call}\n");
    let project = Project::new(&format!("engines:\n{js}{py}"), suite);
    project.write("lib.mjs", script).write("lib.py", module);
    project
}
