//! The Rust engine, as an ordinary program: `START RATE YEARS [--trace]`.
//!
//! A crate can instead link the `parity-kit` library, and answer every case from one process.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [start, rate, years, flags @ ..] = arguments.as_slice() else {
        return Err("usage: START RATE YEARS [--trace]".into());
    };
    let (mut balance, rate): (f64, f64) = (start.parse()?, rate.parse()?);
    for year in 1..=years.parse::<i64>()? {
        balance += balance * rate;
        if flags == ["--trace"] {
            println!("step={year} balance={balance:?}");
        }
    }
    // An exact number, `{VALUE:.PLACES}`: parity rounds it, in the same way for every engine.
    println!("balance {{{balance:?}:.2}}");
    Ok(())
}
