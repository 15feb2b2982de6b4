//! The protocol's envelope: a `Content-Length` header, an empty line, and that many bytes of JSON.

use std::io::{self, BufRead, Read, Write};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::Refusal;

/// Many times the longest useful request, which writes all of memory.
const MAX_MESSAGE_SIZE: usize = 4 << 20;
const MAX_HEADER_SIZE: u64 = 1024;

/// Why a session has ended early. After a bad message there is no telling where the next starts.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A message does not start as it should.
    #[error("expected a `Content-Length` header; an editor starts this command, and talks to it")]
    BadHeader,
    /// A message announces more bytes than any request needs.
    #[error("a message of {0} bytes is over the limit of {MAX_MESSAGE_SIZE}")]
    TooLarge(usize),
    /// A message is not JSON, or not a request.
    #[error("a message is not a request of the Debug Adapter Protocol")]
    BadMessage(#[from] serde_json::Error),
    /// The editor cannot be reached.
    #[error("cannot talk to the editor")]
    Io(#[from] io::Error),
}

#[derive(Debug, Deserialize)]
pub(crate) struct Request {
    seq: i64,
    pub(crate) command: String,
    #[serde(default)]
    pub(crate) arguments: Value,
}

/// The next request, or `None` once the editor has gone.
pub(crate) fn read(input: &mut impl BufRead) -> Result<Option<Request>, Error> {
    let (mut header, mut length) = (input.take(MAX_HEADER_SIZE), None);
    loop {
        let mut line = Vec::new();
        header.read_until(b'\n', &mut line)?;
        if line.is_empty() && header.limit() > 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line);
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse().ok();
            }
            Some(_) => {}
            None if line.ends_with('\n') && line.trim().is_empty() => break,
            None => return Err(Error::BadHeader),
        }
    }
    let length = length.ok_or(Error::BadHeader)?;
    if length > MAX_MESSAGE_SIZE {
        return Err(Error::TooLarge(length));
    }
    let mut body = vec![0; length];
    match input.read_exact(&mut body) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        result => result?,
    }
    Ok(Some(serde_json::from_slice(&body)?))
}

/// Messages that wait to be sent.
#[derive(Debug, Default)]
pub(crate) struct Outbox {
    waiting: Vec<Value>,
    sent: u64,
}

impl Outbox {
    /// A response goes ahead of the events that its request has caused.
    pub(crate) fn respond(&mut self, request: &Request, result: Result<Value, Refusal>) {
        let mut response = json!({
            "type": "response",
            "request_seq": request.seq,
            "command": request.command,
            "success": result.is_ok(),
        });
        response["body"] = result.unwrap_or_else(|refusal| {
            let message = refusal.to_string();
            response["message"] = message.as_str().into();
            // Editors show some failures by themselves, but a failed launch only if they are asked.
            let show_user = request.command == "launch";
            json!({ "error": { "id": 1, "format": message, "showUser": show_user } })
        });
        self.waiting.insert(0, response);
    }

    pub(crate) fn event(&mut self, name: &str, body: Value) {
        let mut event = json!({ "type": "event", "event": name });
        event["body"] = body;
        self.waiting.push(event);
    }

    /// Shows a line in the editor's console.
    pub(crate) fn say(&mut self, line: &str) {
        let output = format!("{line}\n");
        self.event("output", json!({ "category": "console", "output": output }));
    }

    pub(crate) fn send(&mut self, output: &mut impl Write) -> io::Result<()> {
        let mut bytes = Vec::new();
        for mut message in self.waiting.drain(..) {
            self.sent += 1;
            message["seq"] = self.sent.into();
            drop_nulls(&mut message);
            let text = message.to_string();
            write!(bytes, "Content-Length: {}\r\n\r\n{text}", text.len())?;
        }
        output.write_all(&bytes)?;
        output.flush()
    }
}

/// The protocol leaves out what is not known. Only a `dataId` may be null.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|name, field| {
            drop_nulls(field);
            !field.is_null() || name == "dataId"
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
