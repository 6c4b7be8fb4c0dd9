//! The page's server, and browsers that the user names.

use crate::support::{Project, Ran};

const SUITE: &str = "cases: [{ name: a, expect: [42] }]";

fn opened_by(command: &str) -> Project {
    let runtimes = format!("[{{ name: own, browser: '{command}' }}]");
    let config = format!("engines:\n  web:\n    javascript: a.js\n    call: n\n    runtimes: {runtimes}");
    let project = Project::new(&config, SUITE);
    project.write("a.js", "const n = 42;");
    project
}

#[test]
fn a_command_may_end_at_once_and_leave_the_page_to_another_program() {
    let project = opened_by("./open {url} {tmp}");
    let options =
        "--headless --no-sandbox --disable-background-networking --disable-component-update --no-proxy-server";
    let only_loopback = "--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'";
    project.script(
        "open",
        &format!("chromium {options} {only_loopback} --user-data-dir=\"$2\" \"$1\" &\necho \"$2\" >profile"),
    );
    project.run("").exits(0).says("web@own");
    Ran::of(&mut project.bash("ps -A -ww -o args")).exits(0).never_says(project.read("profile").trim());
}

#[test]
fn a_browser_that_fails_or_is_missing_is_no_verdict() {
    opened_by("false {url}").parity("run").exits(2).says("exited with code 1");
    opened_by("no-such-browser {url}").parity("run").exits(2).says("was not found").says("parity.yaml:5");
}

#[test]
fn the_server_needs_its_token_and_serves_only_the_project() {
    let outside = Project::empty();
    outside.write("note.txt", "private");
    let name = outside.path("").file_name().unwrap().to_str().unwrap().to_owned();
    let project = opened_by("python3 ask.py {url}");
    std::os::unix::fs::symlink(outside.path(""), project.path("link")).unwrap();
    let script = format!(
        r#"import http.client, sys, urllib.parse
url = urllib.parse.urlsplit(sys.argv[1])
assert url.hostname == "127.0.0.1" and len(url.path) == 34
def status(method, path, headers={{}}):
    connection = http.client.HTTPConnection(url.netloc)
    connection.request(method, path, headers=headers)
    return connection.getresponse().status
inside = ["a.js", "link/note.txt", "../{name}/note.txt", "%2e%2e%2f{name}/note.txt", "{absolute}"]
found = [status("GET", url.path + "project/" + name) for name in inside]
found += [status("GET", "/"), status("GET", "/" + "0" * 32 + "/project/a.js"), status("POST", "/stdout")]
upgrade = {{"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Key": "a2V5"}}
found += [status("GET", start + "requests", upgrade) for start in ["/" + "0" * 32 + "/", url.path, url.path]]
sys.exit(str(found))"#,
        absolute = outside.path("note.txt").display()
    );
    project
        .write("ask.py", script)
        .parity("run")
        .exits(2)
        .says("[200, 404, 404, 404, 404, 404, 404, 404, 404, 101, 404]");
}

#[test]
fn a_library_outside_the_project_is_refused_with_its_line() {
    let outside = Project::empty();
    outside.write("a.js", "const n = 42;");
    let project = opened_by("false {url}");
    project.edit("parity.yaml", "a.js", outside.path("a.js").to_str().unwrap());
    project.parity("run").exits(2).says("served only the project's files").says("parity.yaml:3");
}
