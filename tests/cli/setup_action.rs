//! The script of the setup action, on archives that the test makes and serves itself.

use std::thread;

use crate::support::{Project, REPOSITORY, Ran};

const SYSTEMS: [(&str, &str, &str); 4] = [
    ("Linux", "X64", "linux-x64"),
    ("Linux", "ARM64", "linux-arm64"),
    ("macOS", "ARM64", "darwin-arm64"),
    ("Windows", "X64", "win32-x64"),
];

/// An archive for each system in `my tools/`, whose `parity` prints that system. `pins` lists them.
fn repository() -> Project {
    let repository = Project::empty();
    for (_, _, system) in SYSTEMS {
        repository.script(&format!("parity-1-{system}/parity"), &format!("echo parity for {system}"));
    }
    let pack = "mkdir 'my tools' temp; for name in parity-*; do tar -czf \"my tools/$name.tar.gz\" $name; done";
    Ran::of(&mut repository.bash(&format!("{pack}; shasum -a 256 'my tools'/* > pins"))).exits(0);
    repository
}

/// Runs the action, and then `parity` as a later step would.
fn set_up(repository: &Project, os: &str, architecture: &str) -> Ran {
    repository.write("path", "");
    let mut steps = repository.bash(r#"bash "$0" pins && echo "later: $(PATH=$(cat path) parity)""#);
    steps.arg(format!("{REPOSITORY}/.github/actions/setup-parity/install.sh"));
    steps.env("RUNNER_OS", os).env("RUNNER_ARCH", architecture).env("no_proxy", "127.0.0.1");
    Ran::of(steps.env("RUNNER_TEMP", repository.path("temp")).env("GITHUB_PATH", repository.path("path")))
}

#[test]
fn each_system_gets_its_own_archive_whatever_the_files_line_ends_are() {
    let repository = repository();
    let pins = repository.read("pins").trim_end().replace('\n', "\r\n");
    repository.write("pins", format!("# 00 old/parity-0-linux-x64.tar.gz\r\n\r\n{pins}"));
    for (os, architecture, system) in SYSTEMS {
        set_up(&repository, os, architecture).exits(0).says(&format!("later: parity for {system}"));
    }
    set_up(&repository, "macOS", "X64").exits(1).says("names no archive that ends in -darwin-x64.tar.gz");
    repository.append("pins", "\n00 parity-2-linux-x64.tar.gz");
    set_up(&repository, "Linux", "X64").exits(1).says("names two archives");
}

#[test]
fn the_pins_may_have_a_byte_order_mark_or_be_utf_16() {
    let repository = repository();
    let pins = format!("\u{feff}{}", repository.read("pins"));
    for bytes in [pins.encode_utf16().flat_map(u16::to_le_bytes).collect(), pins.into_bytes()] {
        set_up(repository.write("pins", bytes), "macOS", "ARM64").exits(0).says("later: parity for darwin-arm64");
    }
}

#[test]
fn a_download_is_used_only_if_it_has_the_pinned_checksum() {
    let repository = repository();
    let archive = |system| std::fs::read(repository.path(&format!("my tools/parity-1-{system}.tar.gz"))).unwrap();
    let responses = [(200, archive("linux-x64")), (200, archive("linux-arm64")), (404, Vec::new())];
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.server_addr());
    repository.write("pins", repository.read("pins").replace("my tools", &url));
    thread::spawn(move || {
        for (status, body) in responses {
            server.recv().unwrap().respond(tiny_http::Response::from_data(body).with_status_code(status)).unwrap();
        }
    });
    set_up(&repository, "Linux", "X64").exits(0).says("later: parity for linux-x64");
    set_up(&repository, "Linux", "X64").exits(1).says("has the SHA-256").never_says("parity for");
    assert_eq!(repository.read("path"), "");
    set_up(&repository, "Linux", "X64").exits(1).says("can't get http://127.0.0.1");
}

#[test]
fn the_workflows_need_no_variable_secret_or_compiler() {
    for name in ["gate", "shards", "swift-on-macos"] {
        let workflow = std::fs::read_to_string(format!("{REPOSITORY}/docs/workflows/{name}.yml")).unwrap();
        assert!(["vars.", "secrets.", "cargo"].iter().all(|word| !workflow.contains(word)), "{name}");
        assert_eq!(workflow.matches("./.github/actions/setup-parity").count(), workflow.matches("runs-on").count());
    }
}
