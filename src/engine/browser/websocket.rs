//! A WebSocket to the page. Each is used in one direction only, so that one thread can serve it.

use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::sync::mpsc::Sender;

use data_encoding::BASE64;
use sha1_smol::Sha1;
use tiny_http::{Header, ReadWrite, Request, Response};
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use crate::process::piped::READ_BYTES;

/// From RFC 6455. tungstenite's own handshake would bring an HTTP stack with it.
const KEY_SUFFIX: &str = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
/// The whole buffer is cleared for each read, and most messages are short.
const SOCKET_READ_BYTES: usize = 4096;

pub struct PageSocket(WebSocket<Box<dyn ReadWrite + Send>>);

impl PageSocket {
    /// `None` if `request` doesn't ask for a WebSocket.
    pub fn key_of(request: &Request) -> Option<String> {
        let header = request.headers().iter().find(|header| header.field.equiv("Sec-WebSocket-Key"))?;
        Some(header.value.to_string())
    }

    pub fn accept(request: Request, key: &str) -> Self {
        let hash = Sha1::from(format!("{key}{KEY_SUFFIX}")).digest().bytes();
        let proof = Header::from_bytes("Sec-WebSocket-Accept", BASE64.encode(&hash)).expect("it is ASCII");
        let stream = request.upgrade("websocket", Response::empty(101).with_header(proof));
        let config = WebSocketConfig::default().read_buffer_size(SOCKET_READ_BYTES);
        Self(WebSocket::from_raw_socket(stream, Role::Server, Some(config)))
    }

    /// Sends all the whole lines that have come as one message, and closes when the pipe does.
    pub fn send_lines(mut self, pipe: PipeReader) -> tungstenite::Result<()> {
        let mut reader = BufReader::with_capacity(READ_BYTES, pipe);
        let mut lines = String::new();
        while reader.read_line(&mut lines)? > 0 {
            if !reader.buffer().contains(&b'\n') {
                self.0.send(Message::text(std::mem::take(&mut lines)))?;
            }
        }
        self.0.close(None)
    }

    /// Writes each message to `pipe`, and then sends a receipt. Gives the reason for the socket's closing.
    pub fn copy_to(mut self, pipe: &mut PipeWriter, receipts: &Sender<()>) -> tungstenite::Result<Option<CloseCode>> {
        loop {
            match self.0.read()? {
                Message::Text(text) => {
                    pipe.write_all(text.as_bytes())?;
                    _ = receipts.send(());
                }
                Message::Close(frame) => return Ok(frame.map(|frame| frame.code)),
                _ => {}
            }
        }
    }
}
