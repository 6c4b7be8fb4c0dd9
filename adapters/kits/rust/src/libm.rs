//! The op with which `audit libm` reads an engine's maths library. Doubles travel as 16 hex digits each.

use crate::api::{Printer, Request, Result};

pub const OP: &str = "parity.libm";

pub fn answer(request: &Request, out: &mut Printer) -> Result<()> {
    let function: fn(f64, f64) -> f64 = match request.get::<&str>("function")? {
        "exp" => |x, _| x.exp(),
        "log" => |x, _| x.ln(),
        "sin" => |x, _| x.sin(),
        "cos" => |x, _| x.cos(),
        "atan" => |x, _| x.atan(),
        "asin" => |x, _| x.asin(),
        "acos" => |x, _| x.acos(),
        "tan" => |x, _| x.tan(),
        "log2" => |x, _| x.log2(),
        "log10" => |x, _| x.log10(),
        "cbrt" => |x, _| x.cbrt(),
        "expm1" => |x, _| x.exp_m1(),
        "log1p" => |x, _| x.ln_1p(),
        "sinh" => |x, _| x.sinh(),
        "cosh" => |x, _| x.cosh(),
        "tanh" => |x, _| x.tanh(),
        "asinh" => |x, _| x.asinh(),
        "acosh" => |x, _| x.acosh(),
        "atanh" => |x, _| x.atanh(),
        "atan2" => f64::atan2,
        "pow" => f64::powf,
        "hypot" => f64::hypot,
        other => return Err(format!("there is no function `{other}`").into()),
    };
    let mut ys = doubles(request.get("y").unwrap_or(""));
    for x in doubles(request.get("x")?) {
        let x = x?;
        let y = ys.next().unwrap_or(Ok(0.0))?;
        write!(out, "{:016x}", function(x, y).to_bits())?;
    }
    writeln!(out)?;
    Ok(())
}

fn doubles(hex: &str) -> impl Iterator<Item = Result<f64>> {
    hex.as_bytes().chunks(16).map(|digits| Ok(f64::from_bits(u64::from_str_radix(str::from_utf8(digits)?, 16)?)))
}
