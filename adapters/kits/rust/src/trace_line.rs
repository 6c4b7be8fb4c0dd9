//! A state as `step=N key=value ...`, in the same bytes as from every kit.

use serde::Serialize;

use crate::state::StateNode;

/// JavaScript uses an exponent once there are more digits than this before the point.
const PLAIN_DIGITS: i32 = 21;
/// It also does once there are this many zeros after the point.
const PLAIN_ZEROS: i32 = 6;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct StateLeaf {
    key: String,
    text: String,
}

pub fn of<T: Serialize + ?Sized>(state: &T, earlier_steps: u64) -> serde_json::Result<String> {
    let mut leaves = Vec::new();
    add_leaves(&mut leaves, String::new(), StateNode::of(state)?);
    if leaves.iter().any(|leaf| leaf.key.is_empty()) {
        return Err(serde::ser::Error::custom("a state must have fields"));
    }
    leaves.sort();
    let step = match leaves.iter().position(|leaf| leaf.key == "step") {
        Some(at) => leaves.remove(at).text,
        None => earlier_steps.to_string(),
    };
    let mut line = format!("step={step}");
    for StateLeaf { key, text } in &leaves {
        line.extend([" ", key, "=", text]);
    }
    Ok(line)
}

/// `key` is empty for the whole state.
fn add_leaves(leaves: &mut Vec<StateLeaf>, key: String, node: StateNode) {
    let inner_key = |name: String| if key.is_empty() { name } else { format!("{key}.{name}") };
    let text = match node {
        StateNode::Word(word) => word,
        StateNode::Float(value) => spelt(value),
        StateNode::Text(text) => encoded(&text),
        StateNode::List(items) if items.is_empty() && !key.is_empty() => "[]".into(),
        StateNode::Map(fields) if fields.is_empty() && !key.is_empty() => "{}".into(),
        StateNode::List(items) => {
            for (index, item) in items.into_iter().enumerate() {
                add_leaves(leaves, inner_key(index.to_string()), item);
            }
            return;
        }
        StateNode::Map(fields) => {
            for (name, value) in fields {
                add_leaves(leaves, inner_key(encoded(&name)), value);
            }
            return;
        }
    };
    leaves.push(StateLeaf { key, text });
}

fn encoded(text: &str) -> String {
    if text.is_empty() {
        return "\"\"".into();
    }
    let mut encoded = String::new();
    for character in text.chars() {
        if character.is_whitespace() || matches!(character, '=' | '%') {
            encoded.extend(character.to_string().bytes().map(|byte| format!("%{byte:02X}")));
        } else {
            encoded.push(character);
        }
    }
    encoded
}

/// Spells a double as JavaScript does, but for the sign of zero.
fn spelt(value: f64) -> String {
    if value.is_nan() {
        return "NaN".into();
    }
    if value.is_sign_negative() {
        return format!("-{}", spelt(-value));
    }
    if value.is_infinite() {
        return "Infinity".into();
    }
    let scientific = fewest_digits(value);
    let (mantissa, exponent) = scientific.split_once('e').expect("it has an exponent");
    let exponent: i32 = exponent.parse().expect("an exponent is an integer");
    if !(-PLAIN_ZEROS..PLAIN_DIGITS).contains(&exponent) {
        return format!("{mantissa}e{exponent:+}");
    }
    let digits = mantissa.replace('.', "");
    let Ok(whole_digits @ 1..) = usize::try_from(exponent + 1) else {
        return format!("0.{}{digits}", "0".repeat(exponent.unsigned_abs() as usize - 1));
    };
    match digits.split_at_checked(whole_digits) {
        Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
        _ => format!("{digits:0<whole_digits$}"),
    }
}

/// Of two spellings that are equally close, Rust takes the larger and JavaScript the even one.
fn fewest_digits(value: f64) -> String {
    let shortest = format!("{value:e}");
    // Such a tie takes a value whose decimal digits end early, and so one with few binary places.
    if (value * 2_f64.powi(26)).fract() > 0.0 {
        return shortest;
    }
    let places = shortest.bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count() - 1;
    let rounded_to_even = format!("{value:.places$e}");
    if rounded_to_even.parse() == Ok(value) { rounded_to_even } else { shortest }
}
