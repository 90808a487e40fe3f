//! Snapshots of the messages in which Rehearsal does not follow a recording, such as its own compile errors.
//!
//! A case has a file under `messages/` only if it has such a message. After a deliberate change, write the files again
//! with `REHEARSAL_UPDATE=1 cargo test --test conformance`, and read the diff.

use std::path::Path;
use std::{env, fs, io};

pub fn check(case: &str, messages: &str) -> io::Result<()> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/conformance/messages/{case}.txt"));
    let snapshot = if path.exists() { fs::read_to_string(&path)? } else { String::new() };
    if snapshot == messages {
        Ok(())
    } else if env::var_os("REHEARSAL_UPDATE").is_none() {
        Err(io::Error::other(format!("the messages have changed (see messages.rs)\nwant\n{snapshot}got\n{messages}")))
    } else if messages.is_empty() {
        fs::remove_file(path)
    } else {
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, messages)
    }
}
