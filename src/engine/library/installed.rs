//! Finds each runtime's program, or says how to get it.

use crate::engine::command_env::CommandEnv;
use crate::error::{Error, Result};

pub struct RuntimeProgram {
    title: &'static str,
    /// The first that is found is used.
    names: &'static [&'static str],
    how_to_get: &'static str,
}

pub const NODE: RuntimeProgram =
    RuntimeProgram { title: "Node", names: &["node"], how_to_get: "get it from https://nodejs.org" };

pub const BUN: RuntimeProgram =
    RuntimeProgram { title: "Bun", names: &["bun"], how_to_get: "install it with `npm install --global bun`" };

pub const DENO: RuntimeProgram =
    RuntimeProgram { title: "Deno", names: &["deno"], how_to_get: "install it with `npm install --global deno`" };

pub const JAVASCRIPT_CORE: RuntimeProgram = RuntimeProgram {
    title: "JavaScriptCore",
    names: &["jsc", "/System/Library/Frameworks/JavaScriptCore.framework/Versions/Current/Helpers/jsc"],
    how_to_get: "macOS has it; on Debian, `apt-get install libjavascriptcoregtk-4.0-bin`",
};

// Plain `js` is Node on some systems.
pub const SPIDERMONKEY: RuntimeProgram = RuntimeProgram {
    title: "SpiderMonkey",
    names: &["spidermonkey", "js140", "js128", "js115", "js102"],
    how_to_get: "install it with `apt-get install libmozjs-102-dev` or `brew install spidermonkey`",
};

pub const CHROMIUM: RuntimeProgram = RuntimeProgram {
    title: "Chromium",
    names: &[
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "C:/Program Files/Google/Chrome/Application/chrome.exe",
        "C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
    ],
    how_to_get: "install it with `apt-get install chromium` or `brew install --cask google-chrome`",
};

pub const FIREFOX: RuntimeProgram = RuntimeProgram {
    title: "Firefox",
    names: &[
        "firefox",
        "firefox-esr",
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        "C:/Program Files/Mozilla Firefox/firefox.exe",
    ],
    how_to_get: "install it with `apt-get install firefox-esr` or `brew install --cask firefox`",
};

pub const PYTHON: RuntimeProgram =
    RuntimeProgram { title: "Python", names: &["python3"], how_to_get: "get it from https://www.python.org" };

impl RuntimeProgram {
    /// The name by which `env` finds it.
    pub fn find(&self, env: &CommandEnv, engine: &str) -> Result<String> {
        let found = self.names.iter().find(|name| env.find(name).is_ok());
        found.map(|name| name.to_string()).ok_or_else(|| {
            Error::new(format!("{} is not installed: `{}` was not found on PATH", self.title, self.names[0]))
                .help(self.how_to_get)
                .more_help(format!("or leave it out with `--without {engine}`"))
        })
    }
}
