//! A plain decimal, read digit by digit, so that it can hold more than a double does.

/// The most digits that a double has before its point.
const MOST_WHOLE_DIGITS: i64 = f64::MAX_10_EXP as i64 + 1;

/// The digits of a number such as `12.5` or `1.25e1`, without its sign.
#[derive(Clone, Copy)]
pub struct Decimal<'a> {
    /// The digits that are written before the point, without leading zeros.
    whole: &'a [u8],
    /// Those after it. If there are none before it, these have no leading zeros either.
    fraction: &'a [u8],
    /// How many of all these come before the point once the exponent has moved it. It is -2 for `0.005`.
    point: i64,
}

impl<'a> Decimal<'a> {
    /// Reads `text`, which is known to spell a number in digits. `None` if it is far larger than any double.
    pub fn read(text: &'a [u8]) -> Option<Self> {
        let (whole, rest) = split_digits(text);
        let (fraction, rest) = split_digits(rest.strip_prefix(b".").unwrap_or(rest));
        let whole = without_leading_zeros(whole);
        let significant = if whole.is_empty() { without_leading_zeros(fraction) } else { fraction };
        if whole.is_empty() && significant.is_empty() {
            return Some(Self { whole: b"", fraction: b"", point: 0 });
        }
        let zeros_after_point = fraction.len() - significant.len();
        let point = exponent(rest).saturating_add(whole.len() as i64 - zeros_after_point as i64);
        (point <= MOST_WHOLE_DIGITS).then_some(Self { whole, fraction: significant, point })
    }

    /// Appends it with no exponent and with a point, and says where the point is.
    ///
    /// A number that starts with more than `most_zeros` after its point is written as zero.
    pub fn write(&self, most_zeros: usize, text: &mut Vec<u8>) -> usize {
        let start = text.len();
        if self.point <= 0 {
            text.extend_from_slice(b"0.");
            if self.point.unsigned_abs() <= most_zeros as u64 {
                text.resize(text.len() + self.point.unsigned_abs() as usize, b'0');
                text.extend_from_slice(self.whole);
                text.extend_from_slice(self.fraction);
            }
            return start + 1;
        }
        let point = start + self.point as usize;
        text.extend_from_slice(self.whole);
        if text.len() == point {
            text.push(b'.');
            text.extend_from_slice(self.fraction);
        } else {
            text.extend_from_slice(self.fraction);
            text.resize(text.len().max(point), b'0');
            text.insert(point, b'.');
        }
        point
    }
}

fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

fn without_leading_zeros(digits: &[u8]) -> &[u8] {
    &digits[digits.iter().take_while(|digit| **digit == b'0').count()..]
}

/// The value of an exponent such as `e-7`. It is zero if `text` is empty.
fn exponent(text: &[u8]) -> i64 {
    let mut size: i64 = 0;
    for digit in text.iter().filter(|byte| byte.is_ascii_digit()) {
        size = size.saturating_mul(10).saturating_add(i64::from(digit - b'0'));
    }
    if text.get(1) == Some(&b'-') { -size } else { size }
}
