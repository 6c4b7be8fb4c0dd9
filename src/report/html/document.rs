//! The page's fixed parts, and the way in which data is put among them.

use serde::Serialize;

const PAGE: &str = include_str!("page.html");
const STYLES: [&str; 4] =
    [include_str!("uplot/uPlot.min.css"), include_str!("page.css"), include_str!("case.css"), include_str!("plot.css")];
const UPLOT: &str = concat!("/*\n", include_str!("uplot/LICENSE"), "*/\n", include_str!("uplot/uPlot.iife.min.js"));
/// Each comes after those that it imports.
const SCRIPTS: [&str; 13] = [
    include_str!("element.js"),
    include_str!("advice.js"),
    include_str!("axis.js"),
    include_str!("curves.js"),
    include_str!("plot.js"),
    include_str!("trace.js"),
    include_str!("lines.js"),
    include_str!("case.js"),
    include_str!("address.js"),
    include_str!("filters.js"),
    include_str!("list.js"),
    include_str!("header.js"),
    include_str!("page.js"),
];

/// The text of the page before its data, and after it.
pub fn around_data() -> (String, String) {
    // A module's `import` and `export` are for the type checker; on the page they are all one script.
    let script = SCRIPTS.iter().flat_map(|script| script.lines()).filter(|line| !line.starts_with("import "));
    let script: Vec<&str> = script.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
    let (before, after) = PAGE.split_once("/*data*/").expect("the page has a place for data");
    let before = before.replacen("/*style*/", &STYLES.join("\n"), 1);
    let after = after.replacen("/*script*/", &script.join("\n"), 1).replacen("/*uplot*/", UPLOT, 1);
    (before, after)
}

/// JSON with no `<`, so that nothing in it can end the element that holds it.
pub fn embedded(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("plain data").replace('<', "\\u003c")
}
