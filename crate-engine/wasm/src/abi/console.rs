//! The module's log, and its timers.

use super::memory::Span;
use super::{Answer, Errno, Host, Memory, OK};
use rehearsal_database::value::Location;
use rehearsal_host::program::{LogLevel, LogLine};

const NO_LINE: u32 = u32::MAX;

impl Host {
    /// The server drops a line whose pointers are bad, and goes on.
    pub(super) fn log(&mut self, memory: &dyn Memory, level: u32, file: Span, line: u32, message: Span) -> Answer {
        let has_file = file.0 != 0;
        if memory.check(message).is_err() || (has_file && memory.check(file).is_err()) {
            return Ok(OK);
        }
        let level = match level as u8 {
            0 => LogLevel::Error,
            1 => LogLevel::Warn,
            2 => LogLevel::Info,
            4 => LogLevel::Trace,
            101 => LogLevel::Panic,
            _ => LogLevel::Debug,
        };
        let file = (has_file && line != NO_LINE).then(|| self.take_text(memory, file)).transpose()?;
        let at = file.map(|it| Location {
            file: it.replace('\\', "/").into(),
            line,
            column: 0,
            end_line: line,
            end_column: 0,
        });
        let message = self.take_text(memory, message)?;
        self.logs.push(LogLine { level, message, at });
        Ok(OK)
    }

    pub(super) fn start_timer(&mut self, memory: &dyn Memory, name: Span) -> Answer {
        let name = self.take_text(memory, name)?;
        Ok(self.handles.timers.insert(name).into())
    }

    /// A rehearsal gives the same log each time, so no time passes within a call.
    pub(super) fn end_timer(&mut self, timer: u32) -> Answer {
        let name = self.handles.timers.take(timer).ok_or(Errno::NoSuchConsoleTimer)?;
        self.logs.push(LogLine { level: LogLevel::Info, message: format!("Timing span {name:?}: 0ns"), at: None });
        Ok(OK)
    }

    /// Text that the host keeps. Even an empty one takes room, so a loop cannot log without end.
    fn take_text(&mut self, memory: &dyn Memory, text: Span) -> Answer<String> {
        const BYTES_AROUND_A_TEXT: usize = 256;
        memory.check(text)?;
        self.hold((text.1 as usize).saturating_add(BYTES_AROUND_A_TEXT))?;
        Ok(String::from_utf8_lossy(&memory.bytes(text)?).into())
    }
}
