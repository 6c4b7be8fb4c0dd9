//! Where an error is, as CI systems want it: from the root of the checkout.

use std::path::Path;

use path_clean::PathClean;

use crate::error::Error;
use crate::platform::paths::with_slashes;
use crate::project::tree;

pub struct ErrorPlace {
    pub file: String,
    pub line: u32,
}

impl ErrorPlace {
    /// `root` is the project's. `None` for an error that is in no file, such as one in an option.
    pub fn of(error: &Error, root: Option<&Path>) -> Option<Self> {
        let (name, line) = error.place()?;
        let root = root.filter(|root| root.join(name).is_file())?;
        let folder = tree::folder_in_checkout(root).unwrap_or_default();
        let file = with_slashes(Path::new(&folder).join(name).clean());
        Some(Self { file: file.display().to_string(), line: line as u32 })
    }
}
