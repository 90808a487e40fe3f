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
    pub fn unless(is_quiet: bool) -> Self {
        Self { due: Cell::new((!is_quiet && stderr().is_terminal()).then(Instant::now)) }
    }

    pub fn wipe(&self) {
        if self.due.get().is_some() {
            remark(WIPE);
        }
    }

    /// For news that comes many times a second, of which most is passed over.
    pub fn show(&self, doing: &str) {
        if self.due.get().is_some_and(|due| due <= Instant::now()) {
            self.begin(doing);
        }
    }

    /// For a new part of the work, which may be silent for long.
    pub fn begin(&self, doing: &str) {
        if self.due.get().is_some() {
            remark(&format!("{WIPE}{}", printable(doing)));
            self.due.set(Some(Instant::now() + PAUSE));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.wipe();
    }
}
