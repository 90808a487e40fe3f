//! From a Rust module's files to a [`Program`](rehearsal_host::program::Program): the schema that its exports declare, and
//! their functions.

mod environment;
mod fingerprint;
mod functions;
mod http;
mod program;
mod reader;
mod storable;
mod tables;
mod wording;

use super::editor::RustEditor;
use super::expand::Expander;
use super::syntax::{Config, Parser, SourceMap, load_crate};
use super::{Cache, Krate, Problem};
use rehearsal_host::program::{
    Artifact, Build, BuildFailure, BuildMessage, BuildOptions, Editor, Language, Program, Source, Unsupported,
};
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::rc::Rc;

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
    parser: Parser,
    cache: Cache,
    fingerprinter: fingerprint::Fingerprinter,
}

impl Compiler {
    fn compile(&mut self, source: &Source, options: &BuildOptions) -> Build {
        let mut map = SourceMap::default();
        let config = match Config::from_manifest(source.file(Source::MANIFEST).map(|text| &**text)) {
            Ok(config) => Rc::new(config),
            Err(error) => {
                let problem = Problem::error(map.span_at(Source::MANIFEST, error.line), error.to_string());
                return failure(vec![*problem], &map).into();
            }
        };
        let files = Rc::new(source.files.iter().map(|(path, text)| (path.clone(), text.to_string())).collect());
        let items = load_crate(&mut self.parser, &files, &config, &mut map);
        let map = Rc::new(map);
        let krate = items.map_err(Box::<Problem>::from).and_then(|items| {
            let expander = Expander::new(config.clone(), files, Rc::new(options.env.clone()), map.clone());
            Krate::new(items, expander, config.clone(), map.clone(), &mut self.cache)
        });
        let fingerprint = self.fingerprinter.of(source, options);
        let program = krate.map_err(|problem| vec![*problem]).and_then(|krate| reader::read(krate, &map, fingerprint));
        let program = match program {
            Ok(module) => http::router_failure(&module).map_or(Ok(module), Err),
            Err(problems) => Err(failure(problems, &map)),
        };
        Build {
            assumptions: if config.has_manifest { Vec::new() } else { hidden_by_features(&map) },
            ..Build::of(program.map(|module| Rc::new(module) as Rc<dyn Program>))
        }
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

fn hidden_by_features(map: &SourceMap) -> Vec<BuildMessage> {
    let warning = |&span| BuildMessage {
        message: "this `cfg` leaves out part of the module, because no feature is on".into(),
        at: map.locate(span),
        help: Some("add the module's Cargo.toml, which gives its default features".into()),
        mistake: None,
    };
    map.hidden_by_features().iter().map(warning).collect()
}
