//! Under `json: true`, two texts pass if and only if they spell one tree.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::passes;
use crate::invariants::normaliser;
use crate::invariants::strategies::check;

#[derive(Clone, Debug, PartialEq)]
enum Tree {
    Word(&'static str),
    Text(&'static str),
    List(Vec<Tree>),
    /// Its keys may repeat.
    Object(Vec<(&'static str, Tree)>),
}

const TEXTS: [&str; 9] = ["", "a", "a b", "a  b", "ö", "😀", "\"\\/", "\n", "{\"a\": 1}"];
const WORDS: [&str; 8] = ["1", "1.0", "1e0", "9007199254740992", "9007199254740993", "true", "null", "NaN"];

fn tree() -> impl Strategy<Value = Tree> {
    let leaf = prop_oneof![select(&WORDS[..]).prop_map(Tree::Word), select(&TEXTS[..]).prop_map(Tree::Text)];
    let any_tree = leaf.prop_recursive(3, 10, 3, |inner| {
        let object = vec((select(&TEXTS[..5]), inner.clone()), ..4).prop_map(Tree::Object);
        prop_oneof![vec(inner, ..3).prop_map(Tree::List), object]
    });
    any_tree.prop_map(|tree| Tree::List(vec![tree]))
}

impl Tree {
    /// A repeated key keeps the order of its values.
    fn sorted(&self) -> Self {
        match self {
            Self::List(items) => Self::List(items.iter().map(Self::sorted).collect()),
            Self::Object(members) => {
                let mut members: Vec<_> = members.iter().map(|(key, value)| (*key, value.sorted())).collect();
                members.sort_by_key(|(key, _)| *key);
                Self::Object(members)
            }
            leaf => leaf.clone(),
        }
    }

    /// Changes one thing somewhere, though perhaps not what the tree means.
    fn changed(&self, random: &mut fastrand::Rng) -> Self {
        let mut changed = self.clone();
        match &mut changed {
            Self::List(items) if !items.is_empty() => {
                let at = random.usize(..items.len());
                match random.u8(..5) {
                    0 => items.reverse(),
                    1 => items.push(items[at].clone()),
                    _ => items[at] = items[at].changed(random),
                }
            }
            Self::Object(members) if !members.is_empty() => {
                let at = random.usize(..members.len());
                match random.u8(..6) {
                    0 | 1 => random.shuffle(members),
                    2 => members.push(members[at].clone()),
                    3 => members[at].0 = random.choice(TEXTS).unwrap(),
                    _ => members[at].1 = members[at].1.changed(random),
                }
            }
            Self::Text(_) if random.bool() => changed = Self::Text(random.choice(TEXTS).unwrap()),
            _ => changed = Self::Word(random.choice(WORDS).unwrap()),
        }
        changed
    }

    /// With spacing and escapes drawn at random.
    fn spelt(&self, random: &mut fastrand::Rng) -> String {
        let text = match self {
            Self::Word(word) => (*word).into(),
            Self::Text(text) => quoted(text, random),
            Self::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(|item| item.spelt(random))).join(",")),
            Self::Object(members) => {
                let member = |(key, value): &(&'static str, Self)| {
                    format!("{}:{}", Self::Text(key).spelt(random), value.spelt(random))
                };
                format!("{{{}}}", Vec::from_iter(members.iter().map(member)).join(","))
            }
        };
        let mut spacing = || random.choice(["", "", " ", "\n", "\r\n\t"]).unwrap();
        format!("{}{text}{}", spacing(), spacing())
    }
}

fn quoted(text: &str, random: &mut fastrand::Rng) -> String {
    if random.bool() {
        return serde_json::to_string(text).unwrap();
    }
    format!("\"{}\"", String::from_iter(text.encode_utf16().map(|unit| format!("\\u{unit:04X}"))))
}

#[test]
fn two_documents_pass_only_if_they_are_one_tree_with_the_same_text_around() {
    let normaliser = normaliser("rules: [{ json: true }]");
    let around = || select(vec!["", "", "", "", "", "log\n", "log \n", "a = "]);
    check(2000, (tree(), any::<u64>(), around(), around()), |(one, seed, one_start, other_start)| {
        let mut random = fastrand::Rng::with_seed(seed);
        let other = if random.bool() { one.changed(&mut random) } else { one.clone() };
        let other_start = if random.u8(..4) == 0 { other_start } else { one_start };
        let texts = [(one_start, &one), (other_start, &other)]
            .map(|(start, tree)| format!("{start}{}\nend\n", tree.spelt(&mut random).trim()));
        let expected = one.sorted() == other.sorted() && one_start == other_start;
        assert_eq!(passes(&texts, &normaliser), expected, "{texts:?}");
    });
}
