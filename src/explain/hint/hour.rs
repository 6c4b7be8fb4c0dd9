//! The hint for times that are whole hours apart.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::{Captures, Regex};

use super::kind::{Hint, HintKind};
use super::number::PrintedNumber;

const HOUR: u128 = 3600;
/// No time zone is further from Greenwich.
const MOST_HOURS: u128 = 14;
/// Seconds since 1970, from 1973 to 2286.
const TIMESTAMPS: std::ops::Range<i128> = 100_000_000..10_000_000_000;
const LONGEST_LINE: usize = 4096;

/// `14:30` or `14:30:05`, with any date that stands before it.
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = "(?:(?<date>[0-9]{4}-[0-9]{2}-[0-9]{2})[T ])?(?<hour>[0-9]+)(?<rest>(?::[0-9]{2})+)";
    Regex::new(pattern).expect("a valid pattern")
});

/// Two counts of seconds or milliseconds. Only timestamps may be more than one hour apart.
pub fn in_numbers(a: &PrintedNumber, b: &PrintedNumber) -> Option<Hint> {
    let a = a.whole()?;
    let b = b.whole()?;
    let fits = |per_second: i128| {
        let hour = HOUR * per_second as u128;
        let is_timestamp = TIMESTAMPS.contains(&(a.min(b) / per_second));
        let most = if is_timestamp { MOST_HOURS } else { 1 };
        a.abs_diff(b) % hour == 0 && (1..=most).contains(&(a.abs_diff(b) / hour))
    };
    (fits(1) || fits(1000)).then(hint)
}

/// The lines differ only in the hours of clock times. Only times with a date may be more than one hour apart.
pub fn in_clocks(left: &[u8], right: &[u8]) -> Option<Hint> {
    let text = |line| str::from_utf8(line).ok().filter(|line| line.len() <= LONGEST_LINE && line.contains(':'));
    let left = text(left)?;
    let right = text(right)?;
    if !CLOCK.split(left).eq(CLOCK.split(right)) {
        return None;
    }
    for (one, other) in CLOCK.captures_iter(left).zip(CLOCK.captures_iter(right)) {
        if one[0] != other[0] && !are_hours_apart(&one, &other)? {
            return None;
        }
    }
    Some(hint())
}

fn are_hours_apart(one: &Captures, other: &Captures) -> Option<bool> {
    let hour = |clock: &Captures| clock["hour"].parse::<i32>().ok().filter(|&hour| hour < 24);
    let date = |clock: &Captures| clock.name("date").map(|date| date.as_str().parse::<Date>().ok());
    let hours = hour(other)? - hour(one)?;
    let is_near = match (date(one), date(other)) {
        (None, None) => matches!(hours.abs(), 1 | 23),
        (Some(one), Some(other)) => {
            let hours = hours + 24 * (other? - one?).get_days();
            (1..=MOST_HOURS).contains(&hours.unsigned_abs().into())
        }
        _ => false,
    };
    Some(is_near && one["rest"] == other["rest"])
}

fn hint() -> Hint {
    let text = "The times are a whole hour apart, or several: summer time or a time zone on one side, or a day taken \
                as 24 hours. Work in UTC, or name the same zone on both sides.";
    Hint::new(HintKind::Hour, text)
}
