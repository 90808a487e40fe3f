//! From a Rust module's files to a [`Program`](rehearsal_host::program::Program): the schema that its exports declare, and
//! their functions.

mod crates;
mod environment;
mod fingerprint;
mod functions;
mod http;
mod lifecycle;
mod program;
mod reader;
mod storable;
mod survey;
mod tables;
#[cfg(test)]
mod tests;
mod wording;

use super::Problem;
use super::cargo::Plan;
use super::editor::RustEditor;
use super::syntax::SourceMap;
use rehearsal_host::program::{
    Artifact, Build, BuildFailure, BuildMessage, BuildOptions, Editor, Language, Program, Source, Unsupported,
};
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::rc::Rc;
use survey::Survey;

/// Builds Rust modules. It keeps what it parsed and checked, so that the next edit costs only what changed.
#[derive(Default)]
pub struct Rust(RefCell<Compiler>);

impl Language for Rust {
    fn accepts(&self, artifact: &Artifact) -> bool {
        artifact.source().is_some_and(|source| source.files.keys().any(|path| path.ends_with(".rs")))
    }

    fn is_fixed_text(&self, artifact: &Artifact, text: &str) -> bool {
        artifact.source().is_some_and(|source| wording::is_fixed(source, text))
    }

    fn build(&self, artifact: &Artifact, options: &BuildOptions) -> Build {
        self.0.borrow_mut().compile(artifact.source().unwrap_or(&Source::default()), options)
    }

    fn editor(&self) -> Option<&'static dyn Editor> {
        Some(&RustEditor)
    }
}

#[derive(Default)]
struct Compiler {
    crates: crates::Loader,
    fingerprinter: fingerprint::Fingerprinter,
}

impl Compiler {
    fn compile(&mut self, source: &Source, options: &BuildOptions) -> Build {
        let plan = match Plan::new(&|path| source.file(path).map(|text| &**text), &options.features) {
            Ok(plan) => plan,
            Err(failure) => return (*failure).into(),
        };
        let (map, krate) = self.crates.load(&plan, source, options);
        let mut survey = Survey::new(&plan, source, &map);
        let program = survey.check_conditions(options).and_then(|()| {
            let krate = krate.map_err(|problem| failure(vec![*problem], &map))?;
            let errors = krate.errors();
            let linked = survey.linked_units(&krate);
            let module = reader::read(krate, errors, linked, &map, self.fingerprinter.of(source, options));
            let mut module = module.map_err(|problems| failure(problems, &map))?;
            survey.check_binary(&module)?;
            module.declarations.routes = http::routes(&module)?;
            Ok(Rc::new(module) as Rc<dyn Program>)
        });
        survey.into_build(program)
    }
}

/// A sure error outweighs anything that Rehearsal lacks. Each line gets one error, the first that was found.
fn failure(problems: Vec<Problem>, map: &SourceMap) -> BuildFailure {
    let (errors, lacks): (Vec<_>, Vec<_>) = problems.into_iter().partition(Problem::is_error);
    if let (true, Some(lack)) = (errors.is_empty(), lacks.into_iter().next()) {
        return BuildFailure::Unsupported(unsupported(lack, map));
    }
    let (mut messages, mut lines) = (Vec::new(), FxHashSet::default());
    for error in errors {
        let at = map.locate(error.span);
        if lines.insert(at.as_ref().map(|at| (at.file.clone(), at.line))) {
            messages.push(BuildMessage { mistake: error.mistake, ..BuildMessage::new(error.message, at) });
        }
    }
    BuildFailure::Errors(messages)
}

fn unsupported(problem: Problem, map: &SourceMap) -> Unsupported {
    Unsupported { at: map.locate(problem.span), reason: problem.message }
}
