//! Seeded inputs, rich in what the parsers look for.

use fastrand::Rng;

/// Calls `check` so many `times` with a fixed seed. `PARITY_TEST_ROUNDS=100` makes that a hundred times as many.
pub fn repeat(times: u32, mut check: impl FnMut(&mut Rng)) {
    let rounds = std::env::var("PARITY_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut rng = Rng::with_seed(times.into());
    (0..times * rounds).for_each(|_| check(&mut rng));
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Up to `most` of the `pieces`, which have `|` between them, with now and then any byte.
pub fn mixture(rng: &mut Rng, pieces: &str, most: usize) -> Vec<u8> {
    let pieces: Vec<&str> = pieces.split('|').collect();
    let count = rng.usize(..=most);
    (0..count).flat_map(|_| if rng.u8(..20) == 0 { vec![rng.u8(..)] } else { pick(rng, &pieces).into() }).collect()
}

/// Numbers, near misses and what stands around them.
pub fn text(rng: &mut Rng) -> Vec<u8> {
    const PIECES: &str = "-|-|-0|0|00|0.00|-0.0|1|5|0.125| 30| 05.5| h |/|.|e|e+|x|m|°| | |,|:|=|\"|[|]|(|{|}|:.2}|:.0}|\n|\
        {0.125:.2}|{-0.005:.2}|{0.5:.0}|{-0.001:.2}|{00:.0}|{9.995:.2}|{-nan:.1}|{\"b\": -0, \"a\":[1.50]}";
    mixture(rng, PIECES, 9)
}

/// One line as each of `count` ports prints it: its ties and zeros exact, or rounded either way.
pub fn ports(rng: &mut Rng, count: usize) -> Vec<Vec<u8>> {
    const NUMBERS: [&[&str]; 6] = [
        &["{0.125:.2}", "{0.12500000000000003:.2}", "0.12", "0.13"],
        &["{-9.995:.2}", "{-9.995000000000001:.2}", "-9.99", "-10.00"],
        &["{-0.5:.0}", "{-0.49999999999999994:.0}", "-0", "0", "-1"],
        &["{-0.001:.2}", "{0.004:.2}", "{0:.1}", "-0.00", "0.00"],
        &["{1.231:.2}", "{1.234:.2}", "1.23"],
        &["{0.134:.2}", "{0.125:.2}", "0.13", "0.14"],
    ];
    let mut lines = vec![Vec::new(); count];
    for _ in 0..rng.usize(1..=2) {
        let (before, spellings) = (pick(rng, &[" ", " ", " a=", " bend", ",", " a-", ":"]), pick(rng, &NUMBERS));
        lines.iter_mut().for_each(|line| line.extend([before, pick(rng, spellings)].concat().bytes()));
    }
    lines.iter_mut().for_each(|line| line.push(b'\n'));
    lines
}
