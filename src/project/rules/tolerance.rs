//! What a `tolerance` may say.

use std::fmt::{self, Display};

use bigdecimal::{BigDecimal, Signed};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::limits;
use crate::project::yaml::schema;

/// A gap passes if any one of the bounds holds.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tolerance {
    /// The largest difference.
    pub abs: Option<Bound>,
    /// The largest difference, as a share of the larger number.
    pub rel: Option<Bound>,
    /// The largest number of floats between the two.
    pub ulps: Option<u64>,
    /// A full turn, such as 360. `abs` is measured the short way round.
    pub wrap: Option<Bound>,
    /// How the numbers are printed. The default is `f64`.
    #[serde(rename = "as", default)]
    pub format: NumberFormat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NumberFormat {
    /// A decimal. `ulps` counts doubles.
    #[default]
    F64,
    /// A decimal. `ulps` counts 32-bit floats.
    F32,
    /// The bits of a double, in hexadecimal.
    Hex64,
    /// The bits of a 32-bit float, in hexadecimal.
    Hex32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Bound {
    pub exact: BigDecimal,
    /// The nearest double.
    pub nearest: f64,
    written: String,
}

impl Tolerance {
    pub(super) fn check(&self) -> Result<(), String> {
        if self.abs.is_none() && self.rel.is_none() && self.ulps.is_none() {
            return Err("a tolerance needs `abs`, `rel` or `ulps`".into());
        }
        if self.format == NumberFormat::F32 && self.ulps.is_none() {
            return Err("`as: f32` says what `ulps` counts, so it needs `ulps`".into());
        }
        match (&self.wrap, &self.abs) {
            (Some(_), None) => Err("`wrap` says how `abs` is measured, so it needs `abs`".into()),
            (Some(wrap), Some(abs)) if abs.exact.double() >= wrap.exact => {
                Err("`abs` is half of `wrap` or more, so any two numbers would pass".into())
            }
            _ => Ok(()),
        }
    }
}

impl NumberFormat {
    /// How many hexadecimal digits it has, if it is one of those.
    pub fn hex_digits(self) -> Option<usize> {
        match self {
            Self::F64 | Self::F32 => None,
            Self::Hex64 => Some(16),
            Self::Hex32 => Some(8),
        }
    }
}

/// `abs 1e-6 or 4 ulps`.
impl Display for Tolerance {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut bounds = Vec::new();
        match (&self.abs, &self.wrap) {
            (Some(abs), Some(wrap)) => bounds.push(format!("abs {} (wrap {})", abs.written, wrap.written)),
            (Some(abs), None) => bounds.push(format!("abs {}", abs.written)),
            (None, _) => {}
        }
        if let Some(rel) = &self.rel {
            bounds.push(format!("rel {}", rel.written));
        }
        if let Some(ulps) = self.ulps {
            bounds.push(format!("ulps {ulps}"));
        }
        formatter.write_str(&bounds.join(" or "))
    }
}

impl TryFrom<String> for Bound {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let exact = decimal(&written).filter(|bound| !bound.is_negative());
        let Some(exact) = exact else {
            return Err(format!("`{written}` is no tolerance; write a number such as 0.01 or 1e-9"));
        };
        let nearest = exact.to_scientific_notation().parse().expect("a decimal");
        Ok(Self { exact, nearest, written })
    }
}

/// Reads a decimal exactly, unless it is so long or so far from 1 that sums with it would take for ever.
pub fn decimal(text: &str) -> Option<BigDecimal> {
    if text.len() > limits::NUMBER_BYTES {
        return None;
    }
    let number: BigDecimal = text.parse().ok()?;
    (number.fractional_digit_count().unsigned_abs() <= limits::NUMBER_BYTES as u64).then_some(number)
}

schema!(Bound, "Bound", |_| schemars::json_schema!({ "type": ["number", "string"] }));
