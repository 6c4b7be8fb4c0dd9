use super::Template;
use crate::invariants::strategies::{check, mixture};
use crate::invariants::templates::{filled, text_stays_text};

fn input(name: &str) -> Option<String> {
    ["x", "first name"].contains(&name).then(|| "7".into())
}

#[test]
fn text_stays_text_whatever_its_braces() {
    let texts = mixture("{|{|}|}|{x}|x|é|\"| |:.2|\n", 10);
    check(2000, texts, |text| text_stays_text(&String::from_utf8_lossy(&text)));
}

#[test]
fn json_awk_and_exact_numbers_need_no_doubled_braces() {
    let examples = [
        ("a{x}b{first name}", "a7b7"),
        ("{{x}} {{{x}}}", "{x} {7}"),
        (r#"{"a":{"b":{x}},"c":{}}"#, r#"{"a":{"b":7},"c":{}}"#),
        ("{print $1} {0.125:.2} {x", "{print $1} {0.125:.2} {x"),
    ];
    for (template, expected) in examples {
        assert_eq!(filled(template, input).unwrap(), expected);
    }
}

#[test]
fn a_name_with_no_input_is_an_error() {
    assert!(filled("a {y}", input).unwrap_err().message().contains("`{y}` has no input"));
}

#[test]
fn a_template_knows_its_names_and_its_end() {
    let lone = Template::parse("{x}");
    let mixed = Template::parse("{x} {{y}} {z}\n");
    assert_eq!((lone.lone_name(), lone.ends_line()), (Some("x"), false));
    assert_eq!((mixed.lone_name(), mixed.ends_line()), (None, true));
    assert_eq!(Vec::from_iter(mixed.names()), ["x", "z"]);
}
