use super::{SIGNAL_BYTES, Signal};
use crate::invariants::protocol::{DecodedSignal, DecodedStream, cuts_change_nothing, decoded, no_text_is_lost};
use crate::invariants::strategies::{check, mixture};

const PIECES: &str = "\x1e|\x1e|\x1e7|\x1e7 ok\n|\x1e7 error|\x1eready 1|99999999999999999999| ok| error | |a|\r|\n|\n";

fn close(id: u64, error: Option<&str>) -> Signal {
    Signal::Close { id, error: error.map(Into::into) }
}

fn after(text: &str, signal: Signal) -> DecodedSignal {
    DecodedSignal { text_before: text.into(), signal }
}

#[test]
fn signals_are_separated_from_the_text_before_them() {
    let stream = b"hi\n\x1eready 1\r\na\nb\x1e1 ok\n\x1e1 okay\n\x1e\x1e2 error no \x1e3 ok\n\x1e3 error\n";
    let signals = vec![
        after("hi\n", Signal::Ready { version: "1".into() }),
        after("a\nb", close(1, None)),
        after("\x1e1 okay\n\x1e", close(2, Some("no \x1e3 ok"))),
        after("", close(3, Some(""))),
    ];
    assert_eq!(decoded([&stream[..]]), DecodedStream { signals, has_text_left: false });
}

#[test]
fn a_stream_reads_the_same_however_it_is_cut_and_loses_no_text() {
    no_text_is_lost(b"\x1e1 error\x1ea\n\x1e1 ok\n");
    check(2000, (mixture(PIECES, 14), 1..8_usize), |(stream, size)| {
        no_text_is_lost(&stream);
        cuts_change_nothing(&stream, size);
    });
}

#[test]
fn a_long_message_is_cut_off_and_a_long_line_of_text_is_not() {
    for len in (SIGNAL_BYTES - 12..SIGNAL_BYTES + 2).chain([3 * SIGNAL_BYTES]) {
        let filler = "a".repeat(len);
        let stream = format!("\x1e{filler}\n\x1e1 error {filler}\x1e\n\x1e2 ok\n");
        let message = &format!("{filler}\x1e")[..(len + 1).min(SIGNAL_BYTES - "\x1e1 error ".len())];
        let signals = vec![after(&format!("\x1e{filler}\n"), close(1, Some(message))), after("", close(2, None))];
        assert!(decoded([stream.as_bytes()]) == DecodedStream { signals, has_text_left: false }, "{len}");
        cuts_change_nothing(stream.as_bytes(), 5);
        cuts_change_nothing(stream.as_bytes(), SIGNAL_BYTES);
    }
}
