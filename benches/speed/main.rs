//! Times parity side by side with its peers, and prints Markdown tables. `scripts/bench.sh` runs it.

mod browsers;
mod goals;
mod inputs;
mod libraries;
mod measure;
mod others;
mod rules;
mod scaling;

use measure::Benchmark;

fn main() {
    let benchmark = Benchmark::new(std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect());
    println!("| Work | parity | Beside | Its time | Ratio | Goal | Met | Memory |");
    println!("| --- | ---: | --- | ---: | ---: | --- | --- | ---: |");
    goals::run(&benchmark);
    rules::run(&benchmark);
    scaling::run(&benchmark);
    libraries::run(&benchmark);
    browsers::run(&benchmark);
    println!("\n| Work | Small | Large | Memory, large |\n| --- | ---: | ---: | ---: |");
    others::run(&benchmark);
}
