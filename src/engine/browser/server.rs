//! Serves one page, and relays the protocol between it and parity's pipes.
//!
//! | Under `/TOKEN/` | Does |
//! | --- | --- |
//! | WebSocket `requests` | Gives the requests as they come. It closes when there will be no more |
//! | WebSocket `stdout` | Passes each message on. The page has ended when it closes |
//! | `POST stdout?N`, `POST stderr?N` | Passes the body on, after the `N` messages sent since the last `POST` |
//! | `GET` anything else | Gives a file of the [`Site`] |

use std::io::{self, PipeReader, PipeWriter, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use tiny_http::{Header, Method, Request, Response, Server as HttpServer};
use tungstenite::protocol::frame::coding::CloseCode;

use super::site::Site;
use super::websocket::PageSocket;
use crate::platform::sockets::listen_on_loopback;
use crate::process::piped::RelayStreams;

/// If the whole browser has crashed, its exit status comes just after its sockets close.
const TIME_TO_EXIT: Duration = Duration::from_millis(200);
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

#[derive(Clone, Copy)]
pub enum PageEnding {
    /// It has answered every request.
    Finished,
    /// It has crashed, or was closed.
    Lost,
}

/// It stops listening when it is dropped.
pub struct PageServer {
    http: Arc<HttpServer>,
    ending: Arc<OnceLock<PageEnding>>,
}

impl PageServer {
    pub fn start(address: PageAddress, site: Arc<Site>, streams: RelayStreams) -> io::Result<Self> {
        let http = Arc::new(HttpServer::from_listener(address.listener, None).map_err(io::Error::other)?);
        let server = Self { http: http.clone(), ending: Arc::default() };
        let (passed_on, receipts) = mpsc::channel();
        let messages = MessageRelay {
            stdout: streams.stdout.try_clone()?,
            stderr: streams.stderr.try_clone()?,
            passed_on,
            http: http.clone(),
            ending: server.ending.clone(),
        };
        let relay = Relay {
            prefix: address.prefix,
            site,
            stdin: Some(streams.stdin),
            messages: Some(messages),
            receipts,
            stdout: streams.stdout,
            stderr: streams.stderr,
        };
        thread::spawn(move || relay.run(&http));
        Ok(server)
    }

    pub fn page_ending(&self) -> Option<PageEnding> {
        self.ending.get().copied()
    }
}

impl Drop for PageServer {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

/// Serves the `stdout` socket.
struct MessageRelay {
    stdout: PipeWriter,
    stderr: PipeWriter,
    /// Is sent one receipt per message.
    passed_on: Sender<()>,
    http: Arc<HttpServer>,
    ending: Arc<OnceLock<PageEnding>>,
}

impl MessageRelay {
    fn run(mut self, socket: PageSocket) {
        let ending = match socket.copy_to(&mut self.stdout, &self.passed_on) {
            Ok(Some(CloseCode::Normal)) => PageEnding::Finished,
            _ => {
                thread::sleep(TIME_TO_EXIT);
                _ = self.stderr.write_all(b"the page crashed, or was closed\n");
                PageEnding::Lost
            }
        };
        _ = self.ending.set(ending);
        self.http.unblock();
    }
}

struct Relay {
    prefix: String,
    site: Arc<Site>,
    /// The first socket that asks for each of these two takes it.
    stdin: Option<PipeReader>,
    messages: Option<MessageRelay>,
    receipts: Receiver<()>,
    stdout: PipeWriter,
    stderr: PipeWriter,
}

impl Relay {
    fn run(mut self, http: &HttpServer) {
        for mut request in http.incoming_requests() {
            let Some(target) = self.target_of(&request) else {
                refuse(request);
                continue;
            };
            let (address, query) = target.split_once('?').unwrap_or((&target, ""));
            match (request.method(), address) {
                (Method::Get, "requests") => serve_socket(request, &mut self.stdin, |stdin, socket| {
                    // A browser that has gone shows on the other socket.
                    _ = socket.send_lines(stdin);
                }),
                (Method::Get, "stdout") => serve_socket(request, &mut self.messages, MessageRelay::run),
                (Method::Post, "stdout" | "stderr") => {
                    let Ok(earlier_messages) = query.parse() else {
                        refuse(request);
                        continue;
                    };
                    let is_in_order = self.receipts.iter().take(earlier_messages).count() == earlier_messages;
                    let pipe = if address == "stdout" { &mut self.stdout } else { &mut self.stderr };
                    // With a part of an answer lost, nothing after it can be trusted.
                    if !is_in_order || io::copy(request.as_reader(), pipe).is_err() {
                        return;
                    }
                    reply(request, 204, PLAIN_TEXT, Vec::new());
                }
                (Method::Get, _) => match self.site.file(address) {
                    Some(file) => reply(request, 200, file.media_type, file.bytes),
                    None => refuse(request),
                },
                _ => refuse(request),
            }
        }
    }

    /// What follows the token. `None` if the token is wrong.
    fn target_of(&self, request: &Request) -> Option<String> {
        let (prefix, rest) = request.url().split_at_checked(self.prefix.len())?;
        // Hashes are compared in constant time.
        let has_token = blake3::hash(prefix.as_bytes()) == blake3::hash(self.prefix.as_bytes());
        has_token.then(|| rest.into())
    }
}

/// Opens a WebSocket, and has a new thread serve it with what is in `unclaimed`.
fn serve_socket<T: Send + 'static>(request: Request, unclaimed: &mut Option<T>, serve: fn(T, PageSocket)) {
    let Some(key) = PageSocket::key_of(&request) else { return refuse(request) };
    let Some(claimed) = unclaimed.take() else { return refuse(request) };
    let socket = PageSocket::accept(request, &key);
    thread::spawn(move || serve(claimed, socket));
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
