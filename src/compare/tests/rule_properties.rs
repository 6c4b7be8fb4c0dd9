//! Each rule lets more pass. These hold what passes against an oracle that works in whole numbers.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::passes;
use crate::compare::files::SourceFiles;
use crate::explain::difference::differences;
use crate::golden::record;
use crate::invariants::strategies::check;
use crate::invariants::{compared, compared_files, normaliser};
use crate::output::Output;
use crate::output::transcript::Transcript;

/// The fields of a row, each in thousandths.
const NAMES: [&str; 4] = ["id", "x", "az", "took"];

/// A way to print a row, and the rule that gives its fields their names.
struct RowForm {
    naming: &'static str,
    header: &'static str,
    print: fn(&[String]) -> String,
}

const FORMS: [RowForm; 4] = [
    RowForm {
        naming: "{ columns: [id, x, az, took] }",
        header: "",
        print: |cells| format!("{:>9} {:>9} {:>9} {:>9}\n", cells[0], cells[1], cells[2], cells[3]),
    },
    RowForm {
        naming: "{ columns: header, delimiter: ';' }",
        header: "id;x;az;took\n",
        print: |cells| cells.join(";") + "\n",
    },
    RowForm {
        naming: r"{ match: 'id=(?<id>\S+) x=(?<x>\S+) az=(?<az>\S+) took=(?<took>\S+)' }",
        header: "",
        print: |cells| format!("id={} x={} az={} took={}\n", cells[0], cells[1], cells[2], cells[3]),
    },
    RowForm {
        naming: "{ json: true }",
        header: "",
        print: |cells| {
            format!("{{\"id\": {},\n\"x\": {}, \"az\": {},\n\"took\": {}}}\n", cells[0], cells[1], cells[2], cells[3])
        },
    },
];

fn decimal(thousandths: i64) -> String {
    let sign = if thousandths < 0 { "-" } else { "" };
    format!("{sign}{}.{:03}", thousandths.abs() / 1000, thousandths.abs() % 1000)
}

fn may_differ(name: &str, one: i64, other: i64) -> bool {
    let gap = (one - other).abs();
    match name {
        "x" => gap <= 10 || gap * 100 <= one.abs().max(other.abs()),
        "az" => (gap % 360_000).min(360_000 - gap % 360_000) <= 10,
        "took" => true,
        _ => gap == 0,
    }
}

#[test]
fn a_change_passes_only_in_a_field_whose_rule_allows_it_however_the_field_is_named() {
    let normalisers = FORMS.each_ref().map(|form| {
        normaliser(&format!(
            "rules: [{}, {{ field: x, tolerance: {{ abs: 0.01 }} }}, {{ field: took, ignore: true }}, \
             {{ field: x, tolerance: {{ rel: 0.01 }} }}, {{ field: az, tolerance: {{ abs: 0.01, wrap: 360 }} }}]",
            form.naming
        ))
    });
    let value = select(vec![0_i64, 5, -5, 990, 1000, 9995, -9995, 99_000, 359_995]);
    let change =
        prop_oneof![12 => Just(0_i64), 8 => select(vec![1, 10, -10, 11, -11, 1000, 1001, -359_990, -359_989, 720_000])];
    check(1500, (0..FORMS.len(), vec(vec((value, change), 4), 1..3)), |(form, rows)| {
        let normaliser = &normalisers[form];
        let RowForm { header, print, .. } = FORMS[form];
        let texts = [0, 1].map(|side| {
            let cells = |row: &Vec<(i64, i64)>| {
                Vec::from_iter(row.iter().map(|(value, change)| decimal(value + side * change)))
            };
            header.to_owned() + &rows.iter().map(|row| print(&cells(row))).collect::<String>()
        });
        let wrong_in = |row: &Vec<(i64, i64)>| {
            let named = NAMES.into_iter().zip(row.iter().copied());
            Vec::from_iter(
                named.filter(|(name, (value, change))| !may_differ(name, *value, value + change)).map(|(name, _)| name),
            )
        };
        let wrong = rows.iter().map(wrong_in).find(|names| !names.is_empty());

        let comparison = compared(&texts, normaliser).unwrap();
        let named = differences(&comparison, &["a", "b"], 0, normaliser).pop().map(|difference| difference.field);
        match (&wrong, named) {
            (None, None) => {}
            (Some(wrong), Some(Some(field))) => assert!(wrong.contains(&&*field), "{field} in {texts:?}"),
            (_, named) => panic!("{wrong:?} are wrong, but it named {named:?} in {texts:?}"),
        }

        let [first, second] = texts.map(|text| Transcript::from(Output::Memory(text.into())));
        let (facts, lines) = record::of(&[&first], 0, normaliser).unwrap();
        let against_golden = [SourceFiles::of_engine("b", &second), facts.source(&lines, "a", normaliser)];
        assert_eq!(compared_files(&against_golden, normaliser).divergences.is_empty(), wrong.is_none());
    });
}

#[test]
fn hexadecimal_is_never_read_as_decimal() {
    let normaliser = normaliser(
        r"rules: [{ tolerance: { rel: 0.5 } }, { numbers: value }, { match: '=(\w+)', tolerance: { ulps: 4, as: hex32 } }]",
    );
    let bits = select(vec![0x4049_0009_u32, 0x4049_0fdb, 0x3e00_0009, 0x0000_0e09, 0x1234_5e09, 0x7f7f_fffe]);
    check(300, (bits, select(vec![0_u32, 1, 4, 5, 7, 16, 0x100, 0x8000_0000])), |(bits, change)| {
        let other = bits + change;
        let expected = change == 0 || (change <= 4 && f32::from_bits(other).is_finite());
        assert_eq!(passes(&[format!("h={bits:08x}"), format!("h={other:08x}")], &normaliser), expected);
    });
}

#[test]
fn ulps_count_the_floats_of_the_format() {
    let normalisers =
        ["f32", "hex64"].map(|format| normaliser(&format!("rules: [{{ tolerance: {{ ulps: 2, as: {format} }} }}]")));
    check(300, (1e-30_f32..1e30, 0_u32..5), |(value, steps)| {
        let singles = [value, f32::from_bits(value.to_bits() + steps)].map(|value| format!("{value:e}"));
        let doubles = [0, steps].map(|steps| format!("0x{:016x}", f64::from(value).to_bits() + u64::from(steps)));
        assert_eq!([passes(&singles, &normalisers[0]), passes(&doubles, &normalisers[1])], [steps <= 2; 2]);
    });
}

#[test]
fn by_value_only_the_spelling_of_a_number_is_free() {
    let normaliser = normaliser("rules: [{ numbers: value }]");
    let spell = |tenths: i128, way: usize| match way {
        0 => format!("{}.{}", tenths / 10, tenths % 10),
        1 => format!("{}.{}000", tenths / 10, tenths % 10),
        2 => format!("{tenths}e-1"),
        _ => format!("{tenths}00.0E-03"),
    };
    let tenths = select(vec![1_i128, 40, 12_345, 90_071_992_547_409_930, 10_i128.pow(30)]);
    check(300, (tenths, 0_i128..2, 0_usize..4, 0_usize..4), |(tenths, change, one_way, other_way)| {
        let lines = [format!("n {} m", spell(tenths, one_way)), format!("n {} m", spell(tenths + change, other_way))];
        assert_eq!(passes(&lines, &normaliser), change == 0, "{lines:?}");
    });
}

#[test]
fn unordered_lines_may_move_only_within_their_run_and_repeats_count() {
    let normaliser = normaliser("rules: [{ match: '^pair', unordered: true }]");
    let lines = || vec(select(vec!["pair a\n", "pair a\n", "pair b\n", "pair c\n", "frame\n"]), 1..6);
    let sorted_runs = |lines: &[&'static str]| {
        let runs = lines.split(|line| *line == "frame\n").map(|run| {
            let mut run = run.to_vec();
            run.sort_unstable();
            run
        });
        Vec::from_iter(runs)
    };
    let with_other =
        lines().prop_flat_map(move |one| (Just(one.clone()), prop_oneof![Just(one).prop_shuffle(), lines()]));
    check(1000, with_other, |(one, other)| {
        assert_eq!(passes(&[one.concat(), other.concat()], &normaliser), sorted_runs(&one) == sorted_runs(&other));
    });
}

#[test]
fn unordered_lines_find_their_partners_within_a_tolerance() {
    let normaliser = normaliser("rules: [{ unordered: true }, { tolerance: { abs: 0.002 } }]");
    let points = vec((0_i64..3, 0_i64..3, -1_i64..=1), 1..7);
    let with_order = points.prop_flat_map(|points| (Just(points.clone()), Just(points).prop_shuffle(), any::<bool>()));
    check(500, with_order, |(points, shuffled, is_broken)| {
        let one: String =
            points.iter().map(|(x, y, _)| format!("{} {}\n", decimal(x * 1000), decimal(y * 1000))).collect();
        let mut other = String::new();
        for (at, (x, y, noise)) in shuffled.iter().enumerate() {
            let mistake = if is_broken && at == 0 { 500 } else { 0 };
            other += &format!("{} {}\n", decimal(x * 1000 + noise), decimal(y * 1000 + mistake));
        }
        assert_eq!(passes(&[&one, &other], &normaliser), !is_broken, "{one}\n{other}");
    });
}

#[test]
fn only_one_last_newline_is_ignored() {
    let normaliser = normaliser("last_newline: ignore");
    check(300, ["[a\n]{1,4}", "[a\n]{1,4}"], |texts| {
        let [one, other] = texts.each_ref().map(|text| text.strip_suffix('\n').unwrap_or(text));
        assert_eq!(passes(&texts, &normaliser), one == other);
    });
}
