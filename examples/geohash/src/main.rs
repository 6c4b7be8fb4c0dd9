//! A `parity` that links the geohash crate as the engine `rust`.

use geohash::Coord;
use parity_kit::{Parity, Printer, Request, Result};

fn encode(request: &Request, out: &mut Printer) -> Result<()> {
    let point = Coord { x: request.get("lon")?, y: request.get("lat")? };
    let hash = geohash::encode(point, request.integer("length")?)?;
    Ok(writeln!(out, "{hash}")?)
}

fn main() -> std::process::ExitCode {
    Parity::new().engine("rust", encode).main()
}

#[test]
fn the_cities_agree() {
    Parity::new().engine("rust", encode).test(env!("CARGO_MANIFEST_DIR"), &["cities"]);
}
