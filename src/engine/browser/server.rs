//! Serves one page, and relays the protocol between it and parity's pipes.
//!
//! | Under `/TOKEN/` | Does |
//! | --- | --- |
//! | `POST requests` | Waits for requests, and gives all that have come. 204 says that there will be no more |
//! | `POST stdout`, `POST stderr` | Passes the body on |
//! | `GET` anything else | Gives a file of the [`Site`] |

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter};
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use tiny_http::{Header, Method, Request, Response, Server as HttpServer};

use super::site::Site;
use crate::platform::sockets::listen_on_loopback;
use crate::process::piped::RelayStreams;

/// A browser gives up on a reply that takes minutes.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
const PLAIN_TEXT: &str = "text/plain; charset=utf-8";

pub struct PageAddress {
    listener: TcpListener,
    socket: SocketAddr,
    /// `/TOKEN/`.
    prefix: String,
}

pub fn reserve_address() -> io::Result<PageAddress> {
    let listener = listen_on_loopback()?;
    let mut token = [0; 16];
    getrandom::fill(&mut token).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(PageAddress {
        socket: listener.local_addr()?,
        listener,
        prefix: format!("/{:032x}/", u128::from_le_bytes(token)),
    })
}

impl PageAddress {
    pub fn page_url(&self) -> String {
        format!("http://{}{}", self.socket, self.prefix)
    }
}

/// It stops listening when it is dropped.
pub struct PageServer {
    http: Arc<HttpServer>,
    finished: Arc<AtomicBool>,
}

impl PageServer {
    pub fn start(address: PageAddress, site: Arc<Site>, streams: RelayStreams) -> io::Result<Self> {
        let http = Arc::new(HttpServer::from_listener(address.listener, None).map_err(io::Error::other)?);
        let server = Self { http: http.clone(), finished: Arc::default() };
        let relay = Relay {
            prefix: address.prefix,
            site,
            requests: lines_of(streams.stdin),
            stdout: streams.stdout,
            stderr: streams.stderr,
        };
        let finished = server.finished.clone();
        thread::spawn(move || relay.run(&http, &finished));
        Ok(server)
    }

    /// Whether the page has been told that there are no more requests.
    pub fn has_finished(&self) -> bool {
        self.finished.load(Ordering::SeqCst)
    }
}

impl Drop for PageServer {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

fn lines_of(pipe: PipeReader) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(pipe).lines().map_while(Result::ok).try_for_each(|line| sender.send(line + "\n"))
    });
    lines
}

struct Relay {
    prefix: String,
    site: Arc<Site>,
    requests: Receiver<String>,
    stdout: PipeWriter,
    stderr: PipeWriter,
}

impl Relay {
    fn run(mut self, http: &HttpServer, finished: &AtomicBool) {
        for mut request in http.incoming_requests() {
            let Some(address) = self.address_of(&request) else {
                refuse(request);
                continue;
            };
            match (request.method(), address.as_str()) {
                (Method::Post, "requests") => match self.next_requests() {
                    Some(lines) => reply(request, 200, PLAIN_TEXT, lines.into()),
                    None => {
                        reply(request, 204, PLAIN_TEXT, Vec::new());
                        finished.store(true, Ordering::SeqCst);
                        return;
                    }
                },
                (Method::Post, "stdout" | "stderr") => {
                    let pipe = if address == "stdout" { &mut self.stdout } else { &mut self.stderr };
                    // With a part of an answer lost, nothing after it can be trusted.
                    if io::copy(request.as_reader(), pipe).is_err() {
                        return;
                    }
                    reply(request, 204, PLAIN_TEXT, Vec::new());
                }
                (Method::Get, _) => match self.site.file(&address) {
                    Some(file) => reply(request, 200, file.media_type, file.bytes),
                    None => refuse(request),
                },
                _ => refuse(request),
            }
        }
    }

    /// What follows the token, without any query. `None` if the token is wrong.
    fn address_of(&self, request: &Request) -> Option<String> {
        let (prefix, rest) = request.url().split_at_checked(self.prefix.len())?;
        // Hashes are compared in constant time.
        let has_token = blake3::hash(prefix.as_bytes()) == blake3::hash(self.prefix.as_bytes());
        has_token.then(|| rest.split('?').next().unwrap_or("").into())
    }

    /// `None` once parity has closed the pipe.
    fn next_requests(&self) -> Option<String> {
        match self.requests.recv_timeout(LONGEST_WAIT) {
            Ok(first) => Some(std::iter::once(first).chain(self.requests.try_iter()).collect()),
            Err(RecvTimeoutError::Timeout) => Some(String::new()),
            Err(RecvTimeoutError::Disconnected) => None,
        }
    }
}

fn refuse(request: Request) {
    reply(request, 404, PLAIN_TEXT, Vec::new());
}

fn reply(request: Request, status: u16, media_type: &str, body: Vec<u8>) {
    let mut response = Response::from_data(body).with_status_code(status);
    let headers = [("Content-Type", media_type), ("Cache-Control", "no-store"), ("Referrer-Policy", "no-referrer")];
    for (name, value) in headers {
        response.add_header(Header::from_bytes(name, value).expect("it is ASCII"));
    }
    // A browser that has gone shows as a crash or a timeout.
    _ = request.respond(response);
}
