//! The whole `parity` command line, with the example games linked in as the engine `rust`.

use std::process::ExitCode;

use example_engines::{kick, rooms};
use parity_runner::{Parity, Printer, Request, Result};

fn main() -> ExitCode {
    Parity::new().engine("rust", answer).main()
}

fn answer(request: &Request, out: &mut Printer) -> Result<()> {
    match request.op() {
        "shot" | "keepers" | "frames" => kick::answer(request, out),
        _ => rooms::answer(request, out),
    }
}
