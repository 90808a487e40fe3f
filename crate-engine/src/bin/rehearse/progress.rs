//! One line on a terminal that says what long work is doing.

use crate::terminal::{printable, remark};
use std::cell::Cell;
use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_millis(200);
const WIPE: &str = "\r\x1b[K";

pub struct Progress {
    /// When the line may next be drawn. `None` where nobody is watching.
    due: Cell<Option<Instant>>,
}

impl Progress {
    pub fn new() -> Self {
        Self { due: Cell::new(stderr().is_terminal().then(|| Instant::now() + PAUSE)) }
    }

    pub fn show(&self, doing: &str) {
        if self.due.get().is_some_and(|due| due <= Instant::now()) {
            remark(&format!("{WIPE}{}", printable(doing)));
            self.due.set(Some(Instant::now() + PAUSE));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.due.get().is_some() {
            remark(WIPE);
        }
    }
}
