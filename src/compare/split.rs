//! Compares the next stretch of long sources on several cores.
//!
//! The sources are cut into pieces of whole lines, and each piece is compared on its own. Its result counts only if it is
//! what reading on would have given: all its lines match, and it leaves the rules as it found them. The first piece
//! that fails this is put back, with those after it, and the caller reads on line by line.

use std::io;
use std::sync::{Mutex, mpsc};
use std::thread;

use super::comparison::Comparison;
use super::source::{Source, SourceSettings};
use crate::normalise::Normaliser;
use crate::normalise::set::NormalisationSet;
use crate::output::Lines;

/// One thread reads all the sources, and can't keep more than these busy.
const MOST_THREADS: usize = 8;
/// How many pieces may wait for each thread.
const PIECES_PER_THREAD: usize = 3;
/// How much longer another source's lines may be than the first's.
const LONGER_LINES: usize = 4;

/// One split uses every core, so there is only one at a time.
static ONLY_SPLIT: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy)]
pub struct SplitOptions {
    pub threads: usize,
    /// How many lines are read one by one before the first try.
    pub lines_before: u64,
    /// Of the first source.
    pub piece_bytes: usize,
}

/// Compares all the lines of some sources, and adds to a comparison of earlier ones.
pub(super) type ComparePiece<'a> =
    &'a (dyn Fn(&mut [Source], &Normaliser, Comparison) -> io::Result<Comparison> + Sync);

/// Decides when a split is tried. Each that comes to little makes the wait for the next longer.
pub(super) struct Splitter {
    options: SplitOptions,
    wait: u64,
    lines_left: u64,
}

/// Some lines of each source.
#[derive(Default)]
struct SplitPiece {
    parts: Vec<PiecePart>,
    /// `None` until it has been compared, and then if its result doesn't count.
    result: Option<PieceResult>,
}

#[derive(Default)]
struct PiecePart {
    text: Vec<u8>,
    lines_before: u64,
    lines: u64,
}

struct PieceResult {
    comparison: Comparison,
    canonical_lines: u64,
    matched_rules: NormalisationSet,
}

impl SplitOptions {
    pub fn for_cores() -> Self {
        Self { threads: crate::parallel::cores().min(MOST_THREADS), lines_before: 2000, piece_bytes: 128 << 10 }
    }
}

impl Splitter {
    pub fn new(options: SplitOptions) -> Self {
        Self { options, wait: options.lines_before, lines_left: options.lines_before }
    }

    pub fn note_lines_read(&mut self, lines: u64) {
        self.lines_left = self.lines_left.saturating_sub(lines);
    }

    pub fn is_due(&self) -> bool {
        self.lines_left == 0 && self.options.threads > 1
    }

    /// Passes over as many matching lines as it can, and adds what they needed to `comparison`.
    pub fn split(
        &mut self,
        sources: &mut [Source],
        normaliser: &Normaliser,
        compare: ComparePiece,
        comparison: &mut Comparison,
    ) {
        let turn = ONLY_SPLIT.try_lock();
        let counted = if turn.is_ok() { self.compare_pieces(sources, normaliser, compare, comparison) } else { 0 };
        if counted < self.options.threads * PIECES_PER_THREAD {
            self.wait = self.wait.saturating_mul(2);
        }
        self.lines_left = self.wait;
    }

    /// Gives how many pieces counted.
    fn compare_pieces(
        &self,
        sources: &mut [Source],
        normaliser: &Normaliser,
        compare: ComparePiece,
        comparison: &mut Comparison,
    ) -> usize {
        let settings: Vec<SourceSettings> = sources.iter().map(Source::settings).collect();
        let threads = self.options.threads;
        thread::scope(|scope| {
            // The pieces go to the threads in turn, and so come back in order.
            let mut channels = Vec::new();
            for _ in 0..threads {
                let (to_thread, pieces) = mpsc::channel::<SplitPiece>();
                let (compared, from_thread) = mpsc::channel();
                let settings = settings.clone();
                let mut earlier = comparison.for_later_lines();
                scope.spawn(move || {
                    let normaliser = normaliser.for_another_thread();
                    for mut piece in pieces {
                        piece.result = piece.compare(&settings, &normaliser, compare, earlier);
                        earlier =
                            piece.result.as_ref().map(|result| result.comparison.for_later_lines()).unwrap_or_default();
                        _ = compared.send(piece);
                    }
                });
                channels.push((to_thread, from_thread));
            }
            let receive = |number: usize| channels[number % threads].1.recv().expect("a thread gives each piece back");
            let mut sent = 0;
            let mut counted = 0;
            let mut spare = SplitPiece::default();
            let mut has_more = true;
            loop {
                while has_more && sent - counted < threads * PIECES_PER_THREAD {
                    has_more = spare.take_from(sources, self.options.piece_bytes);
                    _ = channels[sent % threads].0.send(std::mem::take(&mut spare));
                    sent += 1;
                }
                if counted == sent {
                    return counted;
                }
                spare = receive(counted);
                let Some(result) = spare.result.take() else {
                    let later = (counted + 1..sent).map(receive);
                    put_back(&Vec::from_iter(std::iter::once(spare).chain(later)), sources);
                    return counted;
                };
                result.add_to(sources, normaliser, comparison);
                counted += 1;
            }
        })
    }
}

impl SplitPiece {
    /// Takes as many lines from each source as fit in `bytes` of the first. Says whether all of them had that many.
    fn take_from(&mut self, sources: &mut [Source], bytes: usize) -> bool {
        self.parts.resize_with(sources.len(), PiecePart::default);
        let mut first_lines = None;
        for (part, source) in self.parts.iter_mut().zip(sources) {
            let stream = &mut source.reader.lines;
            part.text.clear();
            part.lines_before = stream.number();
            part.lines = match first_lines {
                None => stream.take(u64::MAX, bytes, &mut part.text),
                Some(lines) => stream.take(lines, bytes * LONGER_LINES, &mut part.text),
            };
            first_lines.get_or_insert(part.lines);
        }
        self.parts.iter().all(|part| part.lines > 0 && Some(part.lines) == first_lines)
    }

    /// An error is left for the caller to meet in its turn.
    fn compare(
        &self,
        settings: &[SourceSettings],
        normaliser: &Normaliser,
        compare: ComparePiece,
        earlier: Comparison,
    ) -> Option<PieceResult> {
        let mut sources = Vec::with_capacity(settings.len());
        for (settings, part) in settings.iter().zip(&self.parts) {
            sources.push(settings.source(Lines::after(part.lines_before, &part.text)));
        }
        let comparison = compare(&mut sources, normaliser, earlier).ok()?;
        let canonical_lines = sources[0].position();
        let ends_as_it_began = |(source, settings): (&Source, &SourceSettings)| {
            source.reader.lines.window().is_empty()
                && source.position() == canonical_lines
                && !source.reader.has_open_end
                && source.reader.context.has_same_tables(&settings.context)
        };
        let counts = comparison.divergences.is_empty() && sources.iter().zip(settings).all(ends_as_it_began);
        counts.then(|| PieceResult { comparison, canonical_lines, matched_rules: normaliser.matched.get() })
    }
}

impl PieceResult {
    fn add_to(self, sources: &mut [Source], normaliser: &Normaliser, comparison: &mut Comparison) {
        comparison.append(self.comparison);
        for source in sources {
            source.count_passed(self.canonical_lines);
        }
        for rule in self.matched_rules.iter() {
            normaliser.matched.insert(rule);
        }
    }
}

/// `pieces` are the last that were taken, in order.
fn put_back(pieces: &[SplitPiece], sources: &mut [Source]) {
    for (place, source) in sources.iter_mut().enumerate() {
        let texts: Vec<&[u8]> = pieces.iter().map(|piece| &piece.parts[place].text[..]).collect();
        let lines = pieces.iter().map(|piece| piece.parts[place].lines).sum();
        source.reader.lines.put_back(&texts.concat(), lines);
    }
}
