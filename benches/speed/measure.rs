//! Runs commands in turn and takes their median times, so that a noisy moment hits both sides alike.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
pub const PARITY: &str = env!("CARGO_BIN_EXE_parity");

const LEAST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 41;
const TIME_PER_ROW: Duration = Duration::from_secs(4);

pub struct Benchmark {
    filters: Vec<String>,
    folder: TempDir,
}

/// A command that is timed only if it ends as it should.
pub struct Job {
    arguments: Vec<String>,
    folder: PathBuf,
    code: i32,
}

pub struct Times {
    pub wall: f64,
    /// With all its children.
    pub cpu: f64,
}

pub enum Goal {
    Faster(f64),
    Within(f64),
}

impl Benchmark {
    pub fn new(filters: Vec<String>) -> Self {
        Self { filters, folder: TempDir::new().unwrap() }
    }

    pub fn wants(&self, row: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| row.contains(filter))
    }

    /// An empty folder, in place of the last row's.
    pub fn scratch(&self) -> PathBuf {
        let folder = self.folder.path().join("scratch");
        _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).unwrap();
        folder
    }
}

impl Job {
    pub fn new(folder: &Path, program: impl AsRef<Path>, arguments: &str) -> Self {
        let arguments = [program.as_ref().display().to_string()].into_iter().chain(shlex::split(arguments).unwrap());
        Self { arguments: arguments.collect(), folder: folder.into(), code: 0 }
    }

    pub fn parity(folder: &Path, arguments: &str) -> Self {
        Self::new(folder, PARITY, arguments)
    }

    pub fn script(folder: &Path, script: &str) -> Self {
        Self { arguments: ["sh", "-ec", script].map(Into::into).into(), folder: folder.into(), code: 0 }
    }

    pub fn failing(self) -> Self {
        Self { code: 1, ..self }
    }

    fn start(&self) -> Child {
        let mut command = Command::new(&self.arguments[0]);
        // What cargo sets for a benchmark would slow every program's start, and make a nested cargo rebuild.
        let from_cargo = |name: &String| {
            ["CARGO_PKG_", "CARGO_MANIFEST_", "LD_LIBRARY_PATH"].iter().any(|set| name.starts_with(set))
        };
        for name in std::env::vars().map(|(name, _)| name).filter(from_cargo) {
            command.env_remove(name);
        }
        // GNU diff takes a short cut when it writes to /dev/null.
        let output = fs::File::create(self.log()).unwrap();
        command.args(&self.arguments[1..]).current_dir(&self.folder).stdin(Stdio::null());
        command.stdout(output.try_clone().unwrap()).stderr(output).spawn().unwrap()
    }

    fn log(&self) -> PathBuf {
        std::env::temp_dir().join(format!("parity-bench-{}.log", std::process::id()))
    }

    fn finish(&self, mut child: Child) -> Instant {
        let code = child.wait().unwrap().code();
        let ended = Instant::now();
        assert_eq!(code, Some(self.code), "{:?}\n{:.2000}", self.arguments, fs::read_to_string(self.log()).unwrap());
        fs::remove_file(self.log()).unwrap();
        ended
    }

    pub fn run(&self) -> Times {
        let started = Instant::now();
        let cpu = children_cpu();
        let wall = self.finish(self.start()) - started;
        Times { wall: wall.as_secs_f64(), cpu: children_cpu() - cpu }
    }

    /// The most memory that the command's own process holds, without its engines. Only Linux tells.
    pub fn memory(&self) -> String {
        let mut child = self.start();
        let mut peak = None;
        while child.try_wait().unwrap().is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let kibibytes = status
                .lines()
                .find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse::<u64>().ok());
            peak = peak.max(kibibytes);
            std::thread::sleep(Duration::from_millis(1));
        }
        self.finish(child);
        peak.map_or("-".into(), |kibibytes| format!("{} MiB", kibibytes.div_ceil(1024)))
    }
}

fn children_cpu() -> f64 {
    // SAFETY: `getrusage` fills in a struct for which zeroes are valid.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum()
}

/// The median times of `jobs`, after one run of each to warm the caches.
pub fn medians<const N: usize>(jobs: [&Job; N]) -> [Times; N] {
    for job in jobs {
        job.run();
    }
    let started = Instant::now();
    let mut rounds = Vec::new();
    while rounds.len() < LEAST_ROUNDS || rounds.len() < MOST_ROUNDS && started.elapsed() < TIME_PER_ROW {
        rounds.push(jobs.map(Job::run));
    }
    let median = |pick: &dyn Fn(&[Times; N]) -> f64| {
        let mut times: Vec<f64> = rounds.iter().map(pick).collect();
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    std::array::from_fn(|job| Times { wall: median(&|round| round[job].wall), cpu: median(&|round| round[job].cpu) })
}

pub fn seconds(time: f64) -> String {
    if time < 0.9995 { format!("{:.0} ms", time * 1000.0) } else { format!("{time:.2} s") }
}

pub fn print_goal(work: &str, ours: f64, peer: &str, theirs: f64, goal: Goal, memory: &str) {
    let ratio = match goal {
        Goal::Faster(_) => format!("{:.2}x faster", theirs / ours),
        Goal::Within(_) => format!("{:.2}x", ours / theirs),
    };
    let is_met = match goal {
        Goal::Faster(times) => theirs / ours >= times,
        Goal::Within(times) => ours / theirs <= times,
    };
    let goal = match goal {
        Goal::Faster(times) => format!("{times}x faster"),
        Goal::Within(times) => format!("within {times}x"),
    };
    let met = if is_met { "yes" } else { "**no**" };
    let ours = seconds(ours);
    let theirs = seconds(theirs);
    println!("| {work} | {ours} | {peer} | {theirs} | {ratio} | {goal} | {met} | {memory} |");
}

/// Times `ours` beside `theirs`, and prints the row.
pub fn race(work: &str, ours: &Job, peer: &str, theirs: &Job, goal: Goal) {
    let [our_times, their_times] = medians([ours, theirs]);
    print_goal(work, our_times.wall, peer, their_times.wall, goal, &ours.memory());
}
