//! A page in a browser, behind the same pipes as a `serve` engine's process.

mod server;
mod site;
mod websocket;

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::command_env::CommandEnv;
use crate::error::{ErrorContext, Result};
use crate::platform::processes;
use crate::process::child::Ending;
use crate::process::cleanup::TempFolder;
use crate::process::piped::PipedChild;
use crate::project::value::Value;
use crate::project::words::Words;
use server::{PageEnding, PageServer};
pub use site::Site;

const CHROMIUM_OPTIONS: [&str; 13] = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--use-mock-keychain",
    "--log-level=3",
    // Even without a window, it would spend most of its start on pages for its own toolbar.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI",
    // It is to reach nothing but parity's page.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/// No limit on a script's time, no first-run pages, and no host but parity's.
const FIREFOX_PREFERENCES: &str = r#"
user_pref("dom.max_script_run_time", 0);
user_pref("browser.shell.checkDefaultBrowser", false);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.trr.mode", 5);
"#;

pub enum BrowserCommand {
    Chromium {
        program: String,
    },
    Firefox {
        program: String,
    },
    /// The user's own, with `{url}` and perhaps `{tmp}`.
    Other(Words),
}

pub struct Browser {
    pub command: BrowserCommand,
    pub site: Arc<Site>,
}

/// What a running browser needs. Drop it after the browser's process.
pub struct OpenPage {
    server: PageServer,
    _profile: TempFolder,
}

impl Browser {
    pub fn open(&self, env: &CommandEnv) -> Result<(PipedChild, OpenPage)> {
        let profile = TempFolder::new()?;
        let address = server::reserve_address().context(|| "can't listen on the loopback address")?;
        let arguments = self.command.arguments(env, &address.page_url(), profile.path())?;
        let mut env = env.clone();
        match self.command {
            BrowserCommand::Chromium { .. } => keep_files_in(profile.path(), &mut env),
            BrowserCommand::Firefox { .. } => {
                keep_files_in(profile.path(), &mut env);
                std::fs::write(profile.path().join("user.js"), FIREFOX_PREFERENCES)?;
            }
            BrowserCommand::Other(_) => {}
        }
        let (process, streams) = PipedChild::start_relayed(&env.command(&arguments)?)?;
        let server = PageServer::start(address, self.site.clone(), streams)?;
        Ok((process, OpenPage { server, _profile: profile }))
    }

    /// Two copies of a command that parity doesn't know could share a profile.
    pub fn allows_copies(&self) -> bool {
        !matches!(self.command, BrowserCommand::Other(_))
    }
}

/// A browser also writes outside its profile.
fn keep_files_in(folder: &Path, env: &mut CommandEnv) {
    for name in ["HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"] {
        env.set(name, folder);
    }
}

impl BrowserCommand {
    pub fn arguments(&self, env: &CommandEnv, url: &str, profile: &Path) -> Result<Vec<String>> {
        let profile = profile.to_string_lossy();
        match self {
            Self::Chromium { program } => {
                let mut arguments = vec![program.clone(), format!("--user-data-dir={profile}")];
                arguments.extend(CHROMIUM_OPTIONS.map(String::from));
                // Its sandbox refuses to start for root.
                if processes::is_root() {
                    arguments.push("--no-sandbox".into());
                }
                arguments.push(url.into());
                Ok(arguments)
            }
            Self::Firefox { program } => {
                Ok([program, "--headless", "--no-remote", "--profile", &profile, url].map(String::from).into())
            }
            Self::Other(words) => words.fill(&env.folder, |name| match name {
                "url" => Some(Cow::Owned(Value::Text(url.into()))),
                "tmp" => Some(Cow::Owned(Value::Text(profile.as_ref().into()))),
                _ => env.placeholder(name),
            }),
        }
    }
}

impl OpenPage {
    /// How the page has ended, given how the browser's command has. A command such as `open` ends at once.
    pub fn ending(&self, command: Option<Ending>) -> Option<Ending> {
        let failure = command.filter(|ending| *ending != Ending::SUCCESS);
        match self.server.page_ending() {
            Some(PageEnding::Finished) => Some(Ending::SUCCESS),
            Some(PageEnding::Lost) => failure.or(Some(Ending::SUCCESS)),
            None => failure,
        }
    }
}
