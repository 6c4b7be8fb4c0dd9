//! The changes that take a value outside the examples. In each list the likeliest to part two ports come first.

use fastrand::Rng;

use super::domain::{FreeLists, InferredDomain, ListDomain};
use super::finer::FinerChange;
use super::outside::quantity;
use super::scalars::{ScalarDomain, ScalarLimit};
use super::text::{LimitSource, TextDomain};
use crate::project::value::Value;

/// The edges of 8, 16, 32, 53 and 64 bits, of shifts, and of a float32's integers.
const FAR_INTEGERS: &str = "256 2147483648 9007199254740991 32 -2147483649 4294967296 65536 9223372036854775808 128 64 \
    2147483647 9007199254740993 -129 1000 18446744073709551615 255 31 4294967295 -9223372036854775808 16777217 32768 \
    9223372036854775807 -2147483648 -9007199254740991 127 63 65535 -128 -32769 1000000 18446744073709551616";
/// Those edges again, where printing turns to exponents, and where a float32 or a double ends. No negative one has an
/// exponent, since a command would take `-1e300` for an option.
const FAR_DECIMALS: &str = "3000000000 10000000000000000000 0.0000001 1e300 -3000000000 1e-300 16777217 256 \
    1000000000000000000000 -10000000000000000000 0.00001 9007199254740992 2147483647.5 5e-324 1e39 -0.0000001 65536 \
    1.7976931348623157e308 10000000000000000 0.49999999999999994 1e-46 4294967296 1e155 0.30000000000000004";
const NEAR_DECIMALS: &str = "-0.5 -2.5 -0.0 0.5";
/// The epoch, the end of 32-bit seconds, centuries with and without a leap day, and the ends of the calendars.
const FAR_DATES: &str = "1969-12-31 2038-01-20 2100-03-01 2000-02-29 1970-01-01 1900-03-01 9999-12-31 1999-12-31 \
    1901-12-13 1582-10-10 0099-12-31 0001-01-01";
/// Library sorts change their method at 16 to 64 items.
const FAR_LENGTHS: [usize; 6] = [24, 40, 70, 17, 130, 300];

#[derive(Clone)]
pub enum ValueChange {
    Set(Value),
    /// Any number or date within a few times the examples' range.
    NearScalar,
    /// A number of any size.
    FarNumber,
    Finer(FinerChange),
    Text(TextChange),
    ListLength(usize),
}

/// None of these adds anything but letters, digits, marks and emoji.
#[derive(Clone, Copy)]
pub enum TextChange {
    Length(usize),
    Capitalise,
    SwapCase,
    Insert(&'static str),
    /// A letter or digit of ASCII.
    InsertPlain,
}

const FAR_TEXT_CHANGES: [TextChange; 21] = [
    TextChange::Insert("🚲"),
    TextChange::Capitalise,
    TextChange::Insert("e\u{301}"),
    TextChange::Insert("é"),
    // Its capital is two letters.
    TextChange::Insert("ß"),
    TextChange::SwapCase,
    // Its small letter is two code points.
    TextChange::Insert("İ"),
    TextChange::Capitalise,
    TextChange::Length(300),
    TextChange::Insert("日本"),
    // In UTF-16 it sorts after every emoji, and by code point before them.
    TextChange::Insert("ﬁ"),
    TextChange::Insert("👩\u{200d}🔬"),
    TextChange::Insert("Å"),
    TextChange::Insert("Σ"),
    TextChange::Insert("٣"),
    TextChange::Insert("🇳🇿"),
    TextChange::Insert("ı"),
    TextChange::Insert("\u{301}"),
    TextChange::Insert("ǆ"),
    TextChange::Insert("𐐀"),
    TextChange::Length(70),
];

#[derive(Default)]
pub struct ValueChanges {
    pub near: Vec<ValueChange>,
    pub far: Vec<ValueChange>,
}

impl ValueChanges {
    /// For the value itself, and not for its parts.
    pub fn of(domain: &InferredDomain) -> Self {
        let mut changes = Self::default();
        for scalars in domain.numbers.iter().chain(&domain.dates) {
            let mut own = Self::default();
            if scalars.range.is_of_dates() {
                own.add_dates(scalars);
            } else {
                own.add_numbers(scalars);
            }
            changes.near.extend(own.near.into_iter().filter(|change| change.is_open_to(scalars)));
            changes.far.extend(own.far.into_iter().filter(|change| change.is_open_to(scalars)));
        }
        if let Some(texts) = &domain.texts {
            changes.add_texts(texts);
        }
        if let Some(ListDomain::Free(free)) = &domain.lists {
            changes.add_lists(free);
        }
        changes
    }

    fn add_numbers(&mut self, ScalarDomain { range, .. }: &ScalarDomain) {
        let set = |text: &str| ValueChange::Set(range.spell(text));
        let [below, above] = range.neighbours().map(ValueChange::Set);
        let [far_below, far_above] = range.with_margin(1).ends().map(ValueChange::Set);
        let [_, high] = range.ends();
        let next_power_of_ten = 10_u128.pow((quantity(&high).abs() as u128).max(1).ilog10() + 1).to_string();
        self.near.extend([set("0"), above, set("-1"), far_above, below, ValueChange::NearScalar]);
        self.near.extend([set(&next_power_of_ten), far_below, set("1"), set("-7"), ValueChange::NearScalar]);
        if range.is_of_integers() {
            self.far.extend(FAR_INTEGERS.split_whitespace().map(set));
        } else {
            self.near.extend(NEAR_DECIMALS.split_whitespace().map(set));
            self.near.extend(std::iter::repeat_n(ValueChange::Finer(FinerChange::MorePlaces), 3));
            self.far.extend(FAR_DECIMALS.split_whitespace().map(set));
            self.far.extend([FinerChange::AllDigits, FinerChange::Tiny].repeat(3).into_iter().map(ValueChange::Finer));
        }
        self.near.extend(std::iter::repeat_n(ValueChange::NearScalar, 6));
        self.far.extend(std::iter::repeat_n(ValueChange::FarNumber, 12));
    }

    fn add_dates(&mut self, ScalarDomain { range, .. }: &ScalarDomain) {
        self.near.extend(range.neighbours().map(ValueChange::Set));
        self.near.extend(std::iter::repeat_n(ValueChange::NearScalar, 8));
        self.far.extend(FAR_DATES.split_whitespace().map(|date| ValueChange::Set(Value::Text(date.into()))));
    }

    fn add_texts(&mut self, texts: &TextDomain) {
        let is_open = |change: &TextChange| match change {
            TextChange::Length(length) => texts.lengths.may_widen_to(*length),
            _ => texts.alphabet_source == LimitSource::Examples,
        };
        let longest = texts.lengths.longest();
        let near = [
            TextChange::Length(0),
            TextChange::InsertPlain,
            TextChange::Length(longest + 1),
            TextChange::Length(1),
            TextChange::InsertPlain,
            TextChange::Length(2 * longest + 1),
        ];
        self.near.extend(near.into_iter().filter(is_open).map(ValueChange::Text));
        self.far.extend(FAR_TEXT_CHANGES.into_iter().filter(is_open).map(ValueChange::Text));
    }

    fn add_lists(&mut self, free: &FreeLists) {
        let is_open = |length: &usize| free.lengths.may_widen_to(*length);
        let longest = free.lengths.longest();
        let near = [0, longest + 1, 1, 2 * longest, free.lengths.shortest().saturating_sub(1)];
        self.near.extend(near.into_iter().filter(is_open).map(ValueChange::ListLength));
        let far = FAR_LENGTHS.into_iter().chain([4 * longest]).filter(|length| *length > longest);
        self.far.extend(far.filter(is_open).map(ValueChange::ListLength));
    }
}

impl ValueChange {
    /// Whether the `fuzz:` block leaves room for it.
    fn is_open_to(&self, scalars: &ScalarDomain) -> bool {
        match (scalars.limit, self) {
            (ScalarLimit::Steps, _) => false,
            (ScalarLimit::BothEnds, Self::Set(value)) => scalars.allows(value) && !scalars.range.contains(value),
            (ScalarLimit::BothEnds, _) => matches!(self, Self::Finer(_)),
            (_, Self::Set(value)) => scalars.allows(value),
            _ => true,
        }
    }
}

/// The text of an integer of any size up to 64 bits, or of a decimal of any size.
pub fn far_number(scalars: &ScalarDomain, rng: &mut Rng) -> String {
    let sign = if rng.u8(..4) == 0 { "-" } else { "" };
    let whole = rng.u64(..) >> rng.u8(..57);
    if scalars.range.is_of_integers() {
        return format!("{sign}{}", whole.max(1));
    }
    match rng.u8(..4) {
        0 => format!("{}e{}", rng.u32(1..1000), rng.i32(-320..305)),
        1 => format!("{sign}0.{}{}", "0".repeat(rng.usize(..12)), rng.u32(1..1000)),
        _ => format!("{sign}{whole}.{}", [0, 5, 25, 1][rng.usize(..4)]),
    }
}

impl TextChange {
    pub fn apply(self, texts: &TextDomain, text: &str, rng: &mut Rng) -> Vec<char> {
        let mut letters: Vec<char> = text.chars().collect();
        // The start decides how texts sort, and the end how they are cut.
        let at = [0, letters.len(), rng.usize(..=letters.len())][rng.usize(..3)];
        match self {
            Self::Length(length) => {
                let plain: Vec<char> = texts.alphabet.iter().copied().filter(|it| it.is_alphanumeric()).collect();
                letters.resize_with(length, || rng.choice(&plain).copied().unwrap_or('a'));
            }
            Self::Capitalise => {
                if let Some(first) = letters.iter_mut().find(|letter| letter.is_ascii_alphabetic()) {
                    *first = with_other_case(*first);
                }
            }
            Self::SwapCase => letters = letters.into_iter().map(with_other_case).collect(),
            Self::Insert(new) => _ = letters.splice(at..at, new.chars()),
            Self::InsertPlain => letters.insert(at, rng.alphanumeric()),
        }
        letters
    }
}

fn with_other_case(letter: char) -> char {
    if letter.is_ascii_lowercase() { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() }
}
