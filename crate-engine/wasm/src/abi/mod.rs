//! The 31 functions that a module may import, written once for both runtimes.
//!
//! Nearly all take pointers into the module's memory and return a code, which is zero for success. An [`Errno`] is
//! something that the module is told and may handle. A bad pointer is not: it kills the instance.
//!
//! Fuel depends on how these answer, since the module's own code copies and retries. So they answer as the server's do,
//! down to where rows are cut into chunks.

mod calls;
mod console;
mod functions;
pub(crate) mod http;
mod memory;
mod reading;
mod streams;
mod writing;

pub use functions::{FUNCTIONS, HostFunction, MOST_PARAMETERS};
pub(crate) use functions::{MODULE_PREFIX, VERSION};
pub use memory::Memory;

use crate::machine::{Cause, StackFrame};
use crate::stack::Profile;
use rehearsal_database::value::bsatn::DecodeError;
use rehearsal_host::program::{Callee, Context, LogLine, Meter};
use rehearsal_meter::Outline;
use std::cell::RefCell;
use std::rc::Rc;
use streams::{Slots, Streams};

/// The most that one call may have the host hold for it: its result, its log, its open scans and the like.
const MAX_BYTES_HELD: usize = 1 << 30;

thread_local! {
    /// The call that is running. Neither runtime can hand its imports anything that borrows, or that is not `Send`.
    static SERVING: RefCell<Option<Host>> = const { RefCell::new(None) };
}

/// The host's side of one call.
#[derive(Default)]
pub(crate) struct Host {
    outline: Rc<Outline>,
    /// Absent while the instance starts.
    callee: Option<Callee>,
    pub context: Context,
    pub handles: Handles,
    pub streams: Streams,
    pub logs: Vec<LogLine>,
    pub profile: Profile,
    progress: Option<Rc<dyn Fn(u64)>>,
    bytes_held: usize,
}

/// What an instance may keep open from one call to the next.
#[derive(Clone, Default)]
pub(crate) struct Handles {
    scans: Slots<reading::Chunks>,
    timers: Slots<String>,
}

impl Handles {
    /// A language that collects garbage may never close a scan.
    pub fn without_scans(self) -> Self {
        Self { scans: Slots::default(), ..self }
    }
}

impl Host {
    pub fn starting(outline: Rc<Outline>) -> Self {
        Self { outline, ..Self::default() }
    }

    pub fn calling(outline: Rc<Outline>, callee: Callee, context: Context, handles: Handles, meter: &Meter) -> Self {
        Self { outline, callee: Some(callee), context, handles, progress: meter.progress.clone(), ..Self::default() }
    }

    /// Answers each import that is called during `call`.
    pub fn serve<T>(self, call: impl FnOnce() -> T) -> (T, Self) {
        SERVING.set(Some(self));
        (call(), SERVING.take().unwrap_or_default())
    }

    fn require_transaction(&self) -> Answer<()> {
        if self.callee.is_some() && self.context.is_in_transaction() {
            Ok(())
        } else {
            Err(Errno::NotInTransaction.into())
        }
    }

    fn hold(&mut self, bytes: usize) -> Answer<()> {
        self.bytes_held = self.bytes_held.saturating_add(bytes);
        match self.bytes_held > MAX_BYTES_HELD {
            true => Err(unsupported(format!("one call can hand over at most {} GiB here", MAX_BYTES_HELD >> 30))),
            false => Ok(()),
        }
    }
}

/// Tells the running call where it is, and what it has spent.
pub(crate) fn sample(stack: &[StackFrame], spent: u64) {
    let progress = SERVING.with_borrow_mut(|host| {
        let host = host.as_mut()?;
        host.profile.sample(&host.outline, stack, spent);
        host.progress.clone()
    });
    progress.inspect(|progress| progress(spent));
}

/// What a host function returns to the module, unless that is an error's code.
type Answer<T = i64> = Result<T, Fault>;

const OK: i64 = 0;
/// A scan or a source has given the last of its bytes, and is closed.
const EXHAUSTED: i64 = -1;

enum Fault {
    Told(Errno),
    Fatal(Cause),
}

/// The server's codes.
#[derive(Clone, Copy)]
enum Errno {
    HostCallFailure = 1,
    NotInTransaction = 2,
    BsatnDecodeError = 3,
    NoSuchTable = 4,
    NoSuchIndex = 5,
    NoSuchIter = 6,
    NoSuchConsoleTimer = 7,
    NoSuchBytes = 8,
    NoSpace = 9,
    BufferTooSmall = 11,
    UniqueAlreadyExists = 12,
    ScheduleAtDelayTooLong = 13,
    IndexNotUnique = 14,
    NoSuchRow = 15,
    WouldBlockTransaction = 17,
    TransactionNotAnonymous = 18,
    HttpError = 21,
}

impl From<Errno> for Fault {
    fn from(errno: Errno) -> Self {
        Self::Told(errno)
    }
}

impl From<DecodeError> for Fault {
    fn from(error: DecodeError) -> Self {
        if error == DecodeError::PastLimit { unsupported(error.to_string()) } else { Errno::BsatnDecodeError.into() }
    }
}

fn misuse(what: impl Into<String>) -> Fault {
    Fault::Fatal(Cause::Misuse(what.into()))
}

fn unsupported(reason: impl Into<String>) -> Fault {
    Fault::Fatal(Cause::Unsupported(reason.into()))
}
