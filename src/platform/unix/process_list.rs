//! Lists the processes of this machine.

/// One process, as it was when the list was made.
#[derive(Clone, Debug, PartialEq)]
pub struct ProcessInfo {
    pub id: i32,
    pub parent: i32,
    pub group: i32,
    pub state: ProcessState,
    /// The name of its program.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProcessState {
    /// It is computing, or waiting for a disk.
    Busy,
    Waiting,
    /// It has ended, and its parent hasn't yet asked how.
    Ended,
}

impl ProcessState {
    fn from_letter(state: &str) -> Self {
        match state.chars().next() {
            Some('R' | 'D' | 'U') => Self::Busy,
            Some('Z' | 'X') => Self::Ended,
            _ => Self::Waiting,
        }
    }
}

/// Linux has /proc, and often no `ps`. macOS has only `ps`.
pub fn list_processes() -> Vec<ProcessInfo> {
    if cfg!(target_os = "linux") { from_proc() } else { from_ps() }
}

fn from_proc() -> Vec<ProcessInfo> {
    let mut processes = Vec::new();
    for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        let is_process = entry.file_name().as_encoded_bytes().iter().all(u8::is_ascii_digit);
        if is_process && let Ok(stat) = std::fs::read(entry.path().join("stat")) {
            processes.extend(parse_stat(&String::from_utf8_lossy(&stat)));
        }
    }
    processes
}

/// Reads `ID (NAME) STATE PARENT GROUP ...`. A name may hold spaces and brackets.
fn parse_stat(stat: &str) -> Option<ProcessInfo> {
    let (id, rest) = stat.split_once(" (")?;
    let (name, rest) = rest.rsplit_once(") ")?;
    let mut fields = rest.split(' ');
    Some(ProcessInfo {
        id: id.parse().ok()?,
        state: ProcessState::from_letter(fields.next()?),
        parent: fields.next()?.parse().ok()?,
        group: fields.next()?.parse().ok()?,
        name: name.into(),
    })
}

fn from_ps() -> Vec<ProcessInfo> {
    let ps = duct::cmd!("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "state=", "-o", "ucomm=");
    ps.stdin_null().read().unwrap_or_default().lines().filter_map(parse_ps_line).collect()
}

fn parse_ps_line(line: &str) -> Option<ProcessInfo> {
    let mut fields = line.split_whitespace();
    Some(ProcessInfo {
        id: fields.next()?.parse().ok()?,
        parent: fields.next()?.parse().ok()?,
        group: fields.next()?.parse().ok()?,
        state: ProcessState::from_letter(fields.next()?),
        name: fields.collect::<Vec<_>>().join(" "),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ps_gives_the_same_facts_as_the_systems_own_list() {
        let own = |processes: Vec<ProcessInfo>| {
            let own = processes.into_iter().find(|process| process.id == std::process::id() as i32).unwrap();
            (own.parent, own.group)
        };
        assert_eq!(own(from_ps()), own(list_processes()));
    }

    #[test]
    fn a_name_may_hold_brackets_and_spaces() {
        let process = parse_stat("7 (a) R (b) Z 1 5 5 0").unwrap();
        assert_eq!(
            process,
            ProcessInfo { id: 7, parent: 1, group: 5, state: ProcessState::Ended, name: "a) R (b".into() }
        );
    }
}
