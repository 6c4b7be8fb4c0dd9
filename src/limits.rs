//! Every stated limit, in one place. `docs/limits.md` lists them for users.

const MIB: usize = 1 << 20;

/// Bytes in `parity.yaml` or a suite, and in the text that its aliases expand to.
pub const YAML_BYTES: usize = 64 * MIB;
/// Values in a YAML file, counting each use of an alias.
pub const YAML_VALUES: usize = 5_000_000;
/// Values under the anchors of a YAML file. The library keeps a large copy of each, and aliases multiply there.
pub const ANCHORED_VALUES: usize = 1_000_000;
/// Levels of lists and maps in a YAML or JSON file.
pub const NESTING: usize = 64;
/// Bytes in a `rows` table.
pub const TABLE_BYTES: usize = 256 * MIB;
/// Values in a `rows` table.
pub const TABLE_VALUES: usize = 20_000_000;
/// Bytes in the copies of what one `setup` wrote in a run that failed.
pub const KEPT_SETUP_BYTES: u64 = 256 * MIB as u64;
/// Cases in a suite.
pub const CASES: u64 = 20_000_000;
/// Characters or items in a `length` of a `fuzz:` block.
pub const FUZZED_LENGTH: usize = 100_000;
/// Engines in a project, and files in one `compare`. With `expect` and a golden they fit a bit mask.
pub const ENGINES: usize = 60;
/// Rules that apply to a suite. With the built-in normalisations they fit a bit mask.
pub const RULES: usize = 60;
/// Decimal places of an exact number: enough for the smallest double.
pub const PLACES: usize = 340;
/// Characters in one number: enough for any double written out in full.
pub const NUMBER_BYTES: usize = 1100;
/// Bytes in a line that has to be normalised.
pub const LINE_BYTES: usize = 64 * MIB;
/// Bytes in a JSON document of several lines, as printed. Without its spacing it must fit in a line.
pub const DOCUMENT_BYTES: usize = 256 * MIB;
/// Levels of lists and objects in a JSON document that an engine prints.
pub const DOCUMENT_NESTING: usize = 1000;
/// Neighbouring lines that `unordered` may sort.
pub const UNORDERED_LINES: usize = 2_000_000;
/// Bytes in those lines.
pub const UNORDERED_BYTES: usize = 256 * MIB;
/// Bytes that an engine may print for one case, on stdout and on stderr each.
pub const OUTPUT_BYTES: u64 = 1024 * MIB as u64;
