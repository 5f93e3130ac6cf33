//! Clients that are slow, rude or unwelcome.

use std::{
    collections::HashSet,
    io::{Read, Write},
};

use tungstenite::{Message, protocol::frame::coding::CloseCode};

use super::tools::{Server, kind, next_frame, next_json, number};
use crate::support::{Folder, assert_mentions, wait_until};

#[test]
fn a_stalled_client_holds_up_nobody_and_is_told_what_it_lost() {
    let server = Server::start(&Folder::new(), "worms --set worms={rate=400,lifetime=3} --set steps_per_second=2000");
    let (mut stalled, _stalled_page) = (server.connect("/"), server.connect("/flock/v1"));
    let mut page = server.connect("/flock/v1");
    next_json(&mut page);
    let mut memory_at = |step| {
        while next_frame(&mut page).0["step"].as_u64() < Some(step) {}
        server.process.peak_memory().unwrap()
    };
    // Held for that client, the events between these steps would be 190 MB of text.
    let (early, late) = (memory_at(300), memory_at(700));
    assert!(late < early + early / 10, "memory grew from {early} to {late} kB");

    let (mut worms, mut was_told) = (HashSet::new(), false);
    loop {
        let message = next_json(&mut stalled);
        match kind(&message) {
            "EventsDropped" => {
                assert!(number(&message, "count") > 1 << 16);
                (worms, was_told) = (HashSet::new(), true);
            }
            "WormPopsHisHeadUp" => drop(worms.insert(number(&message, "worm_id"))),
            "WormHid" | "WormEaten" => assert!(worms.remove(&number(&message, "worm_id")), "{message}"),
            _ if was_told => break,
            _ => {}
        }
    }
    assert!((1000..=1200).contains(&worms.len()), "it should hear of the worms that are out, not of {}", worms.len());
}

#[test]
fn garbage_and_vanishing_clients_leave_the_server_healthy() {
    let server = Server::start(&Folder::new(), "worms --follow 1 --max-clients 3");
    let answer = |request: &[u8]| {
        let (mut stream, mut answer) = (server.tcp(), String::new());
        stream.write_all(request).unwrap();
        // As `nc -N` does.
        drop(stream.shutdown(std::net::Shutdown::Write));
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    let _silent = server.tcp();
    assert_mentions(&answer(b"\x16\x03\x01\xff\x00garbage\r\n\r\n"), &["400"]);
    assert_mentions(&answer(b"POST / HTTP/1.1\r\n\r\n"), &["400", "GET"]);
    assert_mentions(&answer(b"GET /flock/v2 HTTP/1.1\r\n\r\n"), &["404", "/flock/v1"]);
    assert_mentions(&answer(format!("{:a<32768}", "GET / HTTP/1.1\r\nCookie: ").as_bytes()), &["431"]);
    assert_mentions(&answer(b"GET /?x=1 HTTP/1.1\r\n\r\n"), &["200 OK", "text/html", "<canvas"]);
    assert_mentions(&answer(b"POST /admission HTTP/1.1\r\n\r\n"), &["204"]);
    assert_mentions(&answer(b"POST /admission HTTP/1.1\r\nOrigin: null\r\n\r\n"), &["403", "--allow-origin"]);

    let (mut noisy, mut wordy, vanishing) = (server.connect("/"), server.connect("/flock/v1"), server.connect("/"));
    let url = format!("ws://{}/", server.address);
    assert_eq!(server.try_connect(&url, None).err(), Some(503));
    assert_mentions(&answer(b"POST /admission HTTP/1.1\r\n\r\n"), &["503", "--max-clients 3"]);
    noisy.get_mut().write_all(&[0xff; 64]).unwrap();
    wordy.send(Message::text("a".repeat(2000))).unwrap();
    drop(vanishing);
    for mut client in [noisy, wordy] {
        while client.read().is_ok() {}
    }

    let mut clients = Vec::new();
    wait_until(|| {
        clients.extend(server.try_connect(&url, None));
        clients.len() == 3
    });
    let client = &mut clients[0];
    client.send("anything".into()).unwrap();
    let first = std::iter::repeat_with(|| next_json(client)).find(|message| kind(message) == "BoidMoved").unwrap();
    while number(&next_json(client), "t") < number(&first, "t") + 3 {}

    server.process.interrupt();
    let goodbye = std::iter::repeat_with(|| client.read().unwrap()).find(Message::is_close);
    assert!(matches!(goodbye, Some(Message::Close(Some(frame))) if frame.code == CloseCode::Away));
    assert_mentions(&server.process.ending_with(0), &["stopped at step"]);
}

#[test]
fn a_client_that_is_still_asking_is_not_reset_at_the_end() {
    let server = Server::start(&Folder::new(), "worms");
    let mut page = server.connect("/flock/v1");
    server.process.interrupt();
    let mut heard = Vec::new();
    // It reads bytes, and so never answers the goodbye. Its requests cross that on their way.
    while !heard.ends_with(b"the run has ended") {
        page.send("next".into()).unwrap();
        let mut bytes = [0; 4096];
        let length = page.get_mut().read(&mut bytes).unwrap();
        assert!(length > 0, "the server left without a goodbye");
        heard.extend(&bytes[..length]);
    }
    page.send("next".into()).unwrap();
    assert_mentions(&server.process.ending_with(0), &["stopped at step"]);
    assert!(page.get_mut().take_error().unwrap().is_none(), "the connection was reset");
}

#[test]
fn other_sites_are_refused_unless_named_and_so_is_a_taken_port() {
    let folder = Folder::new();
    let server = Server::start(&folder, "worms --allow-origin HTTPS://Friend.example:443/");
    let (address, port) = (server.address.as_str(), server.address.strip_prefix("127.0.0.1:").unwrap());
    let (local, rebound) = (format!("localhost:{port}"), format!("other.example:{port}"));
    for (host, origin, refusal) in [
        (address, format!("http://{address}"), None),
        (&local, format!("http://{local}"), None),
        (address, "https://friend.example".to_owned(), None),
        (address, "https://friend.example.other.example".to_owned(), Some(403)),
        (address, "http://localhost:1".to_owned(), Some(403)),
        (address, "null".to_owned(), Some(403)),
        (&rebound, format!("http://{rebound}"), Some(403)),
    ] {
        for path in ["/", "/flock/v1"] {
            assert_eq!(server.try_connect(&format!("ws://{host}{path}"), Some(&origin)).err(), refusal, "{origin}");
        }
    }
    assert_mentions(&folder.messages(1, &format!("serve worms --port {port}")), &[port, "is taken", "--port"]);
    for origin in ["example.org", "*", "https://example.org/page"] {
        assert_mentions(&folder.messages(2, &format!("serve --allow-origin {origin}")), &["https://example.org"]);
    }
}
