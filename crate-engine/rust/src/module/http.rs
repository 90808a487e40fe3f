//! HTTP handlers, which are only declared, and the router, which runs when the server asks a module to describe itself.

use super::program::Module;
use super::reader::{CONSTANT_FUEL, Reader, mistake};
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{Ident, Span};
use crate::syntax::export::HandlerExport;
use crate::types::{Ty, TyKind};
use crate::{ModuleId, Statics};
use rehearsal_database::schema::FunctionDeclaration;
use rehearsal_host::program::{BuildFailure, BuildMessage, Meter, Stop, Unsupported};

/// How the server's message begins. A backtrace of the binary follows it.
const DESCRIBING_TRAPPED: &str = "error getting module description: error while executing";

impl Reader<'_> {
    pub fn handler(&mut self, module: ModuleId, handler: &HandlerExport) -> Checked<()> {
        let is = |ty: &Ty, name| self.bindings_name(ty).as_deref() == Some(name);
        let carries_body = |ty: &Ty, name| is(ty, name) && ty.args().iter().all(|body| is(body, "Body"));
        // A type that Rehearsal lacks, such as the `http` crate's `Request`, may well be the right one.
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
            &|ty| carries_body(ty, "HttpRequest"),
            "the second argument of an HTTP handler must be `spacetimedb::http::Request`",
        )?;
        require(
            &handler.response,
            &|ty| carries_body(ty, "HttpResponse"),
            "HTTP handlers must return `spacetimedb::http::Response`",
        )?;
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

/// Runs the module's router, and says why the module does not load if it panics, as it does on the path `/user/:id`. A
/// router that Rehearsal cannot run to its end leaves the whole module unsupported.
pub(super) fn router_failure(module: &Module) -> Option<BuildFailure> {
    let (entry, span) = module.router?;
    let meter = Meter { budget: u64::MAX, work_left: CONSTANT_FUEL, progress: None };
    let stop = module.krate.run(entry, Vec::new(), &mut Statics::default(), &mut (), &meter).result.err()?;
    let at_router = module.map.locate(span);
    Some(match stop {
        Stop::Panic { message, stack } => {
            let at = stack.into_iter().find_map(|frame| frame.at).or(at_router);
            let help = format!("its router panics with \"{message}\"");
            BuildFailure::Unloadable(BuildMessage::new(DESCRIBING_TRAPPED, at).with_help(help))
        }
        Stop::Unsupported(Unsupported { reason, at }) => BuildFailure::Unsupported(Unsupported {
            reason: format!("{reason}, in the router that runs when the module is loaded"),
            at: at.or(at_router),
        }),
        _ => BuildFailure::Unsupported(Unsupported { reason: "a router that runs this long".into(), at: at_router }),
    })
}
