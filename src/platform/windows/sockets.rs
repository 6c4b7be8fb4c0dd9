//! Sockets that only this machine can reach.

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::os::windows::io::OwnedSocket;

/// Listens on a free port of the loopback address. Its connections send each write at once.
pub fn listen_on_loopback() -> io::Result<TcpListener> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    // Connections inherit the option, but the standard library offers it only on a stream.
    let socket = TcpStream::from(OwnedSocket::from(listener));
    socket.set_nodelay(true)?;
    Ok(OwnedSocket::from(socket).into())
}
