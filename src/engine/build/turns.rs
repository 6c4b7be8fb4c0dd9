//! Finds the builds that could write the same files, and so must take turns.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use path_clean::PathClean;

use super::reach::parts_of;
use super::toolchain::COMPILERS;

/// Programs that keep intermediate files in the folder where they run, and take no lock.
const BUILD_TOOLS: [&str; 7] = ["make", "gmake", "ninja", "cmake", "mvn", "npm", "scons"];
/// Programs that write their last argument.
const COPIERS: [&str; 4] = ["cp", "install", "ln", "mv"];

/// Something that only one build at a time can use.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum BuildClaim {
    /// A folder that it keeps intermediate files in.
    Folder(PathBuf),
    /// A script that it runs, which may write the same files each time.
    Script(PathBuf),
    /// A file that it writes.
    Product(PathBuf),
}

/// What `steps` claim when they run in `folder`.
pub fn claims(steps: &[Vec<String>], folder: &Path) -> BTreeSet<BuildClaim> {
    let path = |name: &str| folder.join(name).clean();
    let mut claims = BTreeSet::new();
    for step in steps {
        let program = step[0].as_str();
        let words: Vec<&str> = step.iter().flat_map(|argument| parts_of(argument)).collect();
        let after = |option: &str| words.windows(2).find(|pair| pair[0] == option).map(|pair| pair[1]);
        let is_compiler = COMPILERS.contains(&program);
        if words.iter().any(|word| BUILD_TOOLS.contains(word)) {
            claims.insert(BuildClaim::Folder(path(after("-C").or(after("cd")).unwrap_or("."))));
        }
        if let Some(product) = after("-o") {
            claims.insert(BuildClaim::Product(path(product)));
        } else if is_compiler && words.contains(&"-c") {
            claims.insert(BuildClaim::Folder(path(".")));
        }
        if COPIERS.contains(&program) {
            claims.extend(step.last().map(|last| BuildClaim::Product(path(last))));
        } else if !is_compiler {
            let script =
                step.iter().take(2).map(|word| path(word)).find(|file| file.starts_with(folder) && file.is_file());
            claims.extend(script.map(BuildClaim::Script));
        }
    }
    claims
}

/// Puts items whose claims overlap into one group, in their order.
pub fn groups<T>(items: Vec<T>, claims_of: impl Fn(&T) -> &BTreeSet<BuildClaim>) -> Vec<Vec<T>> {
    let mut groups: Vec<Vec<(usize, T)>> = Vec::new();
    for (place, item) in items.into_iter().enumerate() {
        let overlaps = |(_, other): &(usize, T)| !claims_of(other).is_disjoint(claims_of(&item));
        let mut group: Vec<_> = groups.extract_if(.., |group| group.iter().any(overlaps)).flatten().collect();
        group.push((place, item));
        group.sort_by_key(|(place, _)| *place);
        groups.push(group);
    }
    groups.sort_by_key(|group| group[0].0);
    groups.into_iter().map(|group| group.into_iter().map(|(_, item)| item).collect()).collect()
}
