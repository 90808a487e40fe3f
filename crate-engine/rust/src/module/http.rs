//! HTTP handlers, and the router, which runs when the server asks a module to describe itself.

use super::program::{Function, Module, Returns};
use super::reader::{CONSTANT_FUEL, Reader, mistake};
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{Ident, Span};
use crate::syntax::export::HandlerExport;
use crate::types::{Ty, TyKind};
use crate::vm::Val;
use crate::{ModuleId, Statics};
use rehearsal_database::schema::{FunctionDeclaration, Route};
use rehearsal_host::program::{BuildFailure, BuildMessage, Meter, Stop, Unsupported};

/// How the server's message begins. A backtrace of the binary follows it.
const DESCRIBING_TRAPPED: &str = "error getting module description: error while executing";

impl Reader<'_> {
    pub fn handler(&mut self, module: ModuleId, handler: &HandlerExport) -> Checked<()> {
        let is = |ty: &Ty, name| self.bindings_name(ty).as_deref() == Some(name);
        let carries_body = |ty: &Ty, name| {
            self.library_name(ty).is_some_and(|(_, it)| it == name) && ty.args().iter().all(|body| is(body, "Body"))
        };
        // A type that Rehearsal lacks, such as one from another crate, may well be the right one.
        let require = |written, fits: &dyn Fn(&Ty) -> bool, complaint| {
            let ty = self.resolve(module, written)?;
            if fits(&ty) || ty.unknown_part().is_some() { Ok(()) } else { Err(Problem::error(written.span, complaint)) }
        };
        require(
            &handler.context,
            &|ty| matches!(ty.kind(), TyKind::RefMut(context) if is(context, "HandlerContext")),
            "the first argument of an HTTP handler must be `&mut HandlerContext`",
        )?;
        require(
            &handler.request,
            &|ty| carries_body(ty, "Request"),
            "the second argument of an HTTP handler must be `spacetimedb::http::Request`",
        )?;
        require(
            &handler.response,
            &|ty| carries_body(ty, "Response"),
            "HTTP handlers must return `spacetimedb::http::Response`",
        )?;
        let entry = self.krate.entry(module, &handler.function.as_str().into())?;
        self.handlers.push(Function { entry, parameters: Vec::new(), returns: Returns::Response });
        let (accessor, at) = (handler.name.as_str().into(), self.locate(handler.span));
        self.declarations.handlers.push(FunctionDeclaration { accessor, at, ..FunctionDeclaration::default() });
        Ok(())
    }

    pub fn router(&mut self, module: ModuleId, function: &Ident, span: Span) -> Checked<()> {
        let entry = self.krate.entry(module, &function.name)?;
        let (_, output) = self.krate.signature(entry)?;
        if self.bindings_name(&output).as_deref() != Some("Router") {
            return Err(mistake(
                &output,
                function.span,
                "mismatched types: a router must return `spacetimedb::http::Router`",
            ));
        }
        self.router = Some((entry, span));
        Ok(())
    }
}

/// Runs the module's router. The module does not load if that panics, as it does on the path `/user/:id`. A router that
/// Rehearsal cannot run to its end leaves the whole module unsupported.
pub(super) fn routes(module: &Module) -> Result<Vec<Route>, BuildFailure> {
    let Some((entry, span)) = module.router else { return Ok(Vec::new()) };
    let meter = Meter { budget: u64::MAX, work_left: CONSTANT_FUEL, progress: None };
    let at_router = module.map.locate(span);
    let stop = match module.krate.run(entry, Vec::new(), &mut Statics::default(), &mut (), &meter).result {
        Ok(router) => match read_routes(&router, &module.declarations.handlers) {
            Some(routes) => return Ok(routes),
            None => Stop::Unsupported(Unsupported { reason: "a `Handler` that is made by hand".into(), at: None }),
        },
        Err(stop) => stop,
    };
    Err(match stop {
        Stop::Panic { message, stack } => {
            let at = stack.into_iter().find_map(|frame| frame.at).or(at_router);
            let help = format!("its router panics with \"{message}\"");
            BuildFailure::Unloadable(BuildMessage::new(DESCRIBING_TRAPPED, at).with_help(help).into())
        }
        Stop::Unsupported(Unsupported { reason, at }) => BuildFailure::Unsupported(Unsupported {
            reason: format!("{reason}, in the router that runs when the module is loaded"),
            at: at.or(at_router),
        }),
        _ => BuildFailure::Unsupported(Unsupported { reason: "a router that runs this long".into(), at: at_router }),
    })
}

fn read_routes(router: &Val, handlers: &[FunctionDeclaration]) -> Option<Vec<Route>> {
    let route = |route: &Val| {
        let [path, method, handler] = route.fields() else { return None };
        let (method, name) = (method.as_str().ok()?, handler.fields().first()?.as_str().ok()?);
        Some(Route {
            method: (method != "any").then(|| method.to_uppercase().into()),
            path: path.as_str().ok()?.into(),
            handler: handlers.iter().position(|handler| &*handler.accessor == name)?,
        })
    };
    router.fields().first()?.as_slice().ok()?.iter().map(route).collect()
}
