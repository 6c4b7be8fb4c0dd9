//! Each fast path gives just what reading every line on one thread gives.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::compare::lines::{ComparisonScope, compare_within};
use crate::compare::near::NearLines;
use crate::compare::source::Source;
use crate::compare::split::SplitOptions;
use crate::compare::{Comparison, skip};
use crate::invariants::strategies::check;
use crate::invariants::{canonical, normaliser};
use crate::normalise::Normaliser;
use crate::output::Lines;

fn sources_of(texts: &[String]) -> Vec<Source<'_>> {
    texts.iter().map(|text| Source::new("text", Lines::from_reader(text.as_bytes()))).collect()
}

/// All that a caller can learn from the comparison.
fn described(texts: &[String], normaliser: &Normaliser, scope: ComparisonScope) -> String {
    let normaliser = normaliser.for_another_thread();
    let comparison = match compare_within(&mut sources_of(texts), &normaliser, scope) {
        Ok(comparison) => comparison,
        Err(error) => return error.to_string(),
    };
    let mut text = format!("{} {:?} {:?}", comparison.has_text, comparison.counts, normaliser.unmatched());
    for divergence in &comparison.divergences {
        text += &format!("\n{:?}", divergence.pairs);
        for excerpt in &divergence.excerpts {
            let lines = Vec::from_iter(excerpt.lines.iter().map(|line| line.text.escape_ascii().to_string()));
            text += &format!(" {} {} {lines:?}", excerpt.number, excerpt.position);
        }
    }
    text + &format!("\n{}", comparison.lines)
}

#[test]
fn a_split_comparison_gives_what_one_thread_gives() {
    let normalisers = [
        "{}",
        "rules: [{ tolerance: { abs: 0.1 } }]",
        "rules: [{ match: '^note', ignore: true }, { round: 1 }]",
        "rules: [{ json: true }, { tolerance: { abs: 0.1 } }]",
        "rules: [{ columns: header, delimiter: ',' }, { field: [x, y], tolerance: { abs: 0.1 } }]",
        "rules: [{ match: '^pair', unordered: true }, { tolerance: { abs: 0.1 } }, { match: never, round: 1 }]",
    ]
    .map(normaliser);
    // Each is one source's way to print something, and another's.
    let sayings = [
        (8, ["1.50,2.5\n", "1.50,2.5\n"]),
        (4, ["-0 {1.2345:.1}\n", "0 {1.2346:.1}\n"]),
        (2, ["1.50,2.51\n", "1.52,2.54\n"]),
        (1, ["\ny,x\n", "\ny,x\n"]),
        (1, ["\nz,w\n", "\nz,w\n"]),
        (1, ["1.5,\"open\n1.50,2.5\n", "1.5,\"open\n1.51,2.5\n"]),
        (1, ["note\n", ""]),
        (1, ["[\n1.5,\n2\n]\n", "[\n1.51,\n2\n]\n"]),
        (1, ["{\n\"a\": 1,\n\"b\": 2\n}\n", "{\"b\":2,\"a\":1}\n"]),
        (1, ["pair a\npair b\n", "pair b\npair a\n"]),
    ];
    let weighted: Vec<_> = sayings.iter().flat_map(|&(weight, saying)| vec![saying; weight]).collect();
    let ending = select(vec!["", "", "", "unended", "{1:.999}\n"]);
    let ways = vec(0..2_usize, 2..=3);
    let inputs =
        (0..normalisers.len(), vec(select(weighted), 1..4), vec(any::<u8>(), 1..40), ways, ending, 8..80_usize);
    check(600, inputs, |(setting, chosen, picks, ways, ending, piece_bytes)| {
        let text_in = |way: &usize| {
            let said = picks.iter().map(|&pick| chosen[usize::from(pick) % chosen.len()][*way]);
            format!("x,y\n{}{ending}", said.collect::<String>())
        };
        let texts: Vec<String> = ways.iter().map(text_in).collect();
        let split = Some(SplitOptions { threads: 2, lines_before: 1, piece_bytes });
        let in_pieces = described(&texts, &normalisers[setting], ComparisonScope { split, ..Default::default() });
        assert_eq!(in_pieces, described(&texts, &normalisers[setting], ComparisonScope::default()), "{texts:?}");
    });
}

#[test]
fn exact_numbers_are_passed_over_only_if_rounding_makes_them_equal() {
    let normaliser = normaliser("{}");
    let whole = "-?(0|7|99|[0-9]{9,13})";
    let shared = "(9{0,4}|[0-9]{0,4})(4|5|48|49|50|51|489|4999999|5000000|[0-9]{2})(0{0,14}|9{0,14}|[0-9]{0,12})";
    let tail = || "[059]{0,3}(e1|x)?|[059]{0,3}|0{20}1";
    let passed_over = Cell::new(0);
    let number = (whole, shared, [tail(), tail()], 0..5_usize, select(vec![0, 0, 0, 0, 0, 1]));
    check(6000, vec(number, 1..3), |numbers| {
        let texts = [0, 1].map(|side| {
            let spelt = numbers.iter().map(|(whole, shared, tails, places, more_places)| {
                format!("x={{{whole}.{shared}{}:.{}}} ", tails[side], places + side * more_places)
            });
            spelt.collect::<String>() + "\n"
        });
        let mut sources = sources_of(&texts);
        sources.iter_mut().for_each(|source| source.fill().unwrap());
        let mut comparison = Comparison::default();
        if skip::lines_that_round_alike(&mut sources, &mut comparison) == 0 {
            return;
        }
        passed_over.set(passed_over.get() + 1);
        assert!(sources.iter().all(|source| source.reader.lines.window().is_empty()));
        let [one, other] = texts.each_ref().map(|text| canonical(text.as_bytes(), &normaliser).unwrap());
        assert_eq!(one.text, other.text, "{texts:?}");

        let every_line = ComparisonScope { on_match: Some(&mut |_| {}), ..Default::default() };
        let plain = compare_within(&mut sources_of(&texts), &normaliser, every_line).unwrap();
        assert_eq!(comparison.counts, plain.counts, "{texts:?}");
    });
    assert!(passed_over.get() > 300, "{passed_over:?}");
}

#[test]
fn near_lines_are_passed_over_only_as_the_rules_would_pass_them() {
    let settings = [
        (" ", "[{ tolerance: { abs: 0.1 } }]"),
        (" ", "[{ columns: [kind, x, y] }, { field: x, tolerance: { abs: 0.01 } }, { match: '^a', tolerance: { rel: 0.1 } }]"),
        (" ", r"[{ match: '^a (\S+)', tolerance: { abs: 0.1 } }, { match: '(?<y>\d+)$', field: y, tolerance: { abs: 1 } }]"),
        (" ", r"[{ match: '(\S*1)\b', tolerance: { abs: 0.1 } }, { match: '^b|5 ', tolerance: { abs: 0.1 } }]"),
        (" ", r"[{ match: '^b \d\.(\d+)', tolerance: { abs: 2 } }, { match: '^. (\S+ \S+)', tolerance: { abs: 0.01 } }]"),
        (",", "[{ columns: header, delimiter: ',' }, { field: [x, y], tolerance: { abs: 0.1 } }]"),
        (", ", "[{ match: '^[ak]', columns: header, delimiter: ',' }, { tolerance: { abs: 0.1 } }]"),
    ]
    .map(|(separator, rules)| (separator, normaliser(&format!("rules: {rules}"))));
    let near = [["1.50", "1.51"], ["1.51", "1.52"], ["-2.5", "-2.5"], ["9.99", "10.0"], ["1e-3", "2e-3"], ["7", "7"]];
    let odd = [
        ["1.50", "1.70"],
        ["1.5", "1.50"],
        ["1.5", "+1.5"],
        ["1.0", "1."],
        ["7", "8"],
        ["100", "101"],
        ["-0", "0"],
        ["-0.01", "-0.00"],
        ["-0 30", "-0 70"],
        ["1.5m", "1.51m"],
        ["nan", "nan"],
        ["1.5", "inf"],
        ["", ""],
        ["1.5", " 1.5"],
        ["{1.5:.0}", "{1.51:.0}"],
        ["\"", "\""],
        ["1.5\n", "1.5\n"],
        ["\n\nkind,y", "\n\nkind,y"],
        ["1.5\r", "1.51\r"],
        ["1.501", "1.502"],
        ["1.5", "1.5 2"],
    ];
    let cell = prop_oneof![9 => select(near.to_vec()), 1 => select(odd.to_vec())];
    let rows = vec((select(vec!["a", "b"]), [cell.clone(), cell]), 1..12);
    check(2500, (0..settings.len(), rows, vec(0..2_usize, 2..=3)), |(setting, rows, ways)| {
        let (separator, normaliser) = &settings[setting];
        let text_in = |&way: &usize| {
            let lines = rows.iter().map(|(kind, [x, y])| [kind, x[way], y[way]].join(separator) + "\n");
            ["kind", "x", "y\n"].join(separator) + &lines.collect::<String>()
        };
        let texts: Vec<String> = ways.iter().map(text_in).collect();
        let every_line = ComparisonScope { on_match: Some(&mut |_| {}), ..Default::default() };
        let plain = described(&texts, normaliser, every_line);
        assert_eq!(described(&texts, normaliser, ComparisonScope::default()), plain, "{texts:?}");
    });
}

#[test]
fn a_table_under_tolerances_takes_the_shortcut() {
    for rule in
        ["{ columns: [kind, x], field: x, tolerance: { abs: 1 } }", r"{ match: '^a1 (\S+)', tolerance: { abs: 1 } }"]
    {
        let normaliser = normaliser(&format!("rules: [{rule}]"));
        let texts = ["a1 1.5\n", "a1 1.6\n"].map(|line| line.repeat(5));
        let mut comparison = compare_within(&mut sources_of(&texts), &normaliser, ComparisonScope::default()).unwrap();
        let mut sources = sources_of(&texts);
        sources.iter_mut().for_each(|source| source.fill().unwrap());
        assert_eq!(NearLines::new(&sources, &normaliser).unwrap().skip(&mut sources, &normaliser, &mut comparison), 5);
    }
}
