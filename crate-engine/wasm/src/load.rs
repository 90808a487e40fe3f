//! From bytes to a program. The module is started once, and every instance begins as a copy of that one.

use crate::abi::Host;
use crate::call::Running;
use crate::link::{self, DESCRIBE, PREINIT, SETUP};
use crate::machine::{Arg, Cause, Compiled, Guest, Stack, Trap};
use crate::sandbox::Sandbox;
use crate::{Prepare, Prepared, Refusal, stack, unsupported};
use rehearsal_database::schema::{Declarations, Described, Undescribed};
use rehearsal_host::Server;
use rehearsal_host::program::{BuildFailure, BuildMessage, Fingerprint, Instance, Program, Stop, Unsupported};
use rehearsal_meter::{Extern, Outline};
use std::rc::Rc;

pub(crate) struct Module {
    fingerprint: Fingerprint,
    pub outline: Rc<Outline>,
    pub described: Described,
    /// An instance just after it has described itself.
    pub started: Sandbox,
}

impl Program for Module {
    fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    fn declarations(&self) -> &Declarations {
        &self.described.declarations
    }

    fn first_lack(&self, _: &str) -> Option<Unsupported> {
        None
    }

    fn instantiate(self: Rc<Self>) -> Box<dyn Instance> {
        Box::new(Running::new(self))
    }
}

pub(crate) fn load(binary: &[u8], fingerprint: Fingerprint, prepare: Prepare) -> Result<Rc<dyn Program>, BuildFailure> {
    let Prepared { outline, bytes } = prepare(binary).map_err(|refusal| match refusal {
        Refusal::Invalid(message) => unloadable(message, "it is not WebAssembly that the server accepts"),
        Refusal::Unsupported(what) => unsupported(format!("the binary {what}")),
    })?;
    let imports = link::link(&outline).map_err(BuildFailure::Unloadable)?;
    if let Some((function, offset)) = outline.start {
        // The server gives an instance its fuel only once it has been made.
        let frames = stack::in_servers_words(&outline, [(function, Some(offset))]);
        let message = format!("{frames}: {}", Cause::OutOfFuel);
        return Err(unloadable(message, "it has a start function, which the server gives no fuel"));
    }
    let compiled = Compiled::new(&bytes, &outline, &imports, Stack::OfServer).map_err(unsupported)?;
    let outline = Rc::new(outline);
    let mut started = Sandbox::new(compiled.into());
    let guest = started.guest().map_err(unsupported)?;
    let description = Starter { guest, outline: &outline, fuel: Server::DEFAULT_BUDGET }.start()?;
    let described = Described::read(&description).map_err(|error| match &error {
        // The server's message gives its cause twice.
        Undescribed::Malformed(cause) => unloadable(
            format!("error getting module description: {error}: {error}: {cause}"),
            "its description is none that this server can read, as when its SDK is newer",
        ),
        Undescribed::Unsupported(_) | Undescribed::OtherJson(_) => unsupported(error.to_string()),
    })?;
    Ok(Rc::new(Module { fingerprint, outline, described, started }))
}

fn unloadable(message: String, why: impl Into<String>) -> BuildFailure {
    BuildFailure::Unloadable(BuildMessage::new(message, None).with_help(why).into())
}

/// Runs the functions that start an instance, which share one budget.
struct Starter<'a> {
    guest: &'a mut Guest,
    outline: &'a Rc<Outline>,
    fuel: u64,
}

impl Starter<'_> {
    /// Gives the module's description.
    fn start(mut self) -> Result<Vec<u8>, BuildFailure> {
        let outline = self.outline;
        let mut preinits =
            Vec::from_iter(outline.exports.iter().map(|(name, _)| &**name).filter(|it| it.starts_with(PREINIT)));
        preinits.sort_unstable();
        let initialize = Some("_initialize").filter(|name| outline.export(name) == Some(&Extern::function("", "")));
        for function in initialize.into_iter().chain(preinits) {
            self.run(function, false)?;
        }
        if outline.export(SETUP).is_some() {
            let message = match self.run(SETUP, true)? {
                (0, _) => None,
                (1, error) => Some(format!("setup function returned an error: {}", String::from_utf8_lossy(&error))),
                _ => Some(format!("wasm trap while calling {SETUP:?}: unknown return code")),
            };
            message.map_or(Ok(()), |message| Err(unloadable(message, "it fails as it starts")))?;
        }
        self.run(DESCRIBE, true).map(|(_, description)| description)
    }

    /// Gives the function's result, and what it wrote to its sink.
    fn run(&mut self, function: &str, takes_sink: bool) -> Result<(i32, Vec<u8>), BuildFailure> {
        let mut host = Host::starting(self.outline.clone());
        let sink = host.streams.new_sink();
        let args = [Arg::I32(sink)];
        let (ended, mut host) = host.serve(|| self.guest.call(function, &args[..usize::from(takes_sink)], self.fuel));
        self.fuel = ended.fuel_left;
        ended
            .result
            .map(|code| (code, host.streams.take_sink(sink)))
            .map_err(|trap| self.failure(function, &trap, &host))
    }

    fn failure(&self, function: &str, trap: &Trap, host: &Host) -> BuildFailure {
        let (why, at) = match stack::stop(self.outline, trap, &host.logs) {
            Stop::Unsupported(lack) => return BuildFailure::Unsupported(lack),
            Stop::Panic { message, stack } => {
                (format!("it panics as it starts, with \"{message}\""), stack.into_iter().find_map(|frame| frame.at))
            }
            _ => (format!("it stops as it starts: {}", trap.cause), None),
        };
        let backtrace = stack::backtrace(self.outline, trap);
        let message = match function {
            DESCRIBE => format!("error getting module description: {}: {backtrace}", backtrace.frames),
            _ => format!("wasm trap while calling {function:?}: {backtrace}"),
        };
        BuildFailure::Unloadable(BuildMessage::new(message, at).with_help(why).into())
    }
}
