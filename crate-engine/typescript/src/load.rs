//! From a graph to a program. The module is started once, and every instance begins as a copy of that one.

use crate::bridge::{BRIDGE, IMPORTS};
use crate::call::Running;
use crate::graph::{ENTRY, Graph, HOOKS};
use crate::machine::{Doors, Halt, Machine};
use crate::resolve::is_own;
use crate::spots::Spots;
use crate::{Parts, frames};
use rehearsal_database::schema::{Declarations, Described};
use rehearsal_host::program::{
    BuildFailure, BuildMessage, Fingerprint, Instance, Program, Runner, Source, Unsupported,
};
use rehearsal_syntax::Depth;
use rehearsal_wasm::embedding::{Arg, Cause, Embedded};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

/// In instructions of wasm, which is about a minute. A module may work out a whole world as it starts.
const FUEL_TO_START: u64 = 200_000_000_000;
/// A history may go back and forth between two SDKs.
const BASES_KEPT: usize = 3;

thread_local! {
    /// Engines that have run the runtime and an SDK, the latest first. An edit then runs only the module's own files.
    static BASES: RefCell<Vec<(Fingerprint, Rc<Started>)>> = const { RefCell::new(Vec::new()) };
}

pub(crate) struct Started {
    pub engine: Embedded,
    pub doors: Doors,
}

pub(crate) struct Module {
    fingerprint: Fingerprint,
    pub graph: Graph,
    pub described: Described,
    pub started: Started,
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

    fn runner(&self) -> Runner {
        Runner::JavaScript
    }

    fn instantiate(self: Rc<Self>) -> Box<dyn Instance> {
        Box::new(Running { engine: self.started.engine.duplicate(), module: self })
    }
}

pub(crate) fn load(graph: Graph, source: &Source, parts: &Parts) -> Result<Rc<dyn Program>, BuildFailure> {
    graph.failure().map_or(Ok(()), Err)?;
    let shared = Vec::from_iter([ENTRY].into_iter().chain(graph.sdk.as_ref().map(|(_, file)| &**file)));
    let loaded = graph.closure(shared.iter().copied());
    let base = base(&graph, &shared, fingerprint(&graph, &loaded), parts)?;
    let mut started = Started { engine: base.engine.duplicate(), doors: base.doors };
    let description = run(&mut started, &graph, |machine, sink| {
        machine.import(&graph, &[HOOKS, &graph.root], &loaded, "$0.adopt($1)")?;
        machine.enter("__describe_module__", &[Arg::I32(sink)]).map(drop)
    })?;
    let mut described = Described::read(&description).map_err(|error| unsupported(error.to_string()))?;
    if graph.root == Source::SCRIPT_ROOT {
        Spots::of(source, Depth::Declarations).place(&mut described.declarations);
    }
    let fingerprint = fingerprint(&graph, &graph.closure([&*graph.root]));
    Ok(Rc::new(Module { fingerprint, graph, described, started }))
}

/// A bundle holds the text of its sources, so any change to that makes another program.
fn fingerprint(graph: &Graph, names: &BTreeSet<&str>) -> Fingerprint {
    let mut hasher = blake3::Hasher::new();
    for part in names.iter().flat_map(|name| [name, &*graph.units[*name].text]) {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
    }
    Fingerprint(hasher.finalize().into())
}

fn base(graph: &Graph, shared: &[&str], key: Fingerprint, parts: &Parts) -> Result<Rc<Started>, BuildFailure> {
    let kept = BASES.with_borrow(|bases| bases.iter().find(|(known, _)| *known == key).cloned());
    if let Some((_, base)) = kept {
        return Ok(base);
    }
    let sibling = BASES.with_borrow(|bases| bases.first().map(|(_, base)| base.engine.fresh()));
    let engine = sibling.map_or_else(|| Embedded::new(&(parts.quickjs)()?, parts.prepare, &IMPORTS), Ok);
    let mut started = Started { engine: engine.map_err(unsupported)?, doors: Doors::default() };
    run(&mut started, graph, |machine, _| {
        machine.start(graph)?;
        machine.import(graph, shared, &graph.closure([ENTRY]), "")
    })?;
    let base = Rc::new(started);
    BASES.with_borrow_mut(|bases| {
        bases.insert(0, (key, base.clone()));
        bases.truncate(BASES_KEPT);
    });
    Ok(base)
}

/// `work` is given a sink, and this gives what was written to it.
fn run(
    Started { engine, doors }: &mut Started,
    graph: &Graph,
    work: impl FnOnce(&mut Machine, u32) -> Result<(), Halt>,
) -> Result<Vec<u8>, BuildFailure> {
    let started = engine.start(|guest, sink| {
        let mut machine = Machine::new(guest, *doors, FUEL_TO_START, 0);
        work(&mut machine, sink).map(|()| machine.doors)
    });
    let (ended, written) = started.map_err(unsupported)?;
    *doors = ended.map_err(|halt| failure(halt, graph))?;
    Ok(written)
}

fn failure(halt: Halt, graph: &Graph) -> BuildFailure {
    let bridge = BRIDGE.take();
    let at = frames::read(graph, &bridge.stack).into_iter().find_map(|frame| frame.at);
    let thrown = match (halt, bridge.thrown) {
        (Halt::Trapped(Cause::OutOfFuel), _) => {
            return unsupported("the module does not finish starting, and the server would wait for it");
        }
        (Halt::Trapped(cause), _) => return BuildFailure::Unsupported(Unsupported { reason: cause.to_string(), at }),
        (Halt::Threw, thrown) => thrown.unwrap_or_default(),
    };
    if let Some(error) = frames::missing_export(graph, &thrown) {
        return BuildFailure::Errors(vec![error]);
    }
    // The bundler leaves out the parts of a package that nothing uses, and oxc has already passed the syntax.
    let innermost = frames::innermost_file(&bridge.stack).unwrap_or_default();
    let is_in_package =
        !is_own(innermost) && !innermost.starts_with("<runtime>") && !innermost.contains("/spacetimedb/");
    if thrown.starts_with("SyntaxError") && at.is_none() || is_in_package && at.is_none() {
        return unsupported(format!("{innermost} fails here as it starts, with {thrown}"));
    }
    BuildFailure::Unloadable(
        BuildMessage::new(format!("Uncaught {thrown}"), at).with_help("it throws as it starts").into(),
    )
}

fn unsupported(reason: impl Into<String>) -> BuildFailure {
    BuildFailure::Unsupported(Unsupported { reason: reason.into(), at: None })
}
