//! Runs a module that is written in TypeScript, with the real SDK beneath it, on QuickJS.
//!
//! QuickJS is itself wasm, and runs where compiled modules do. So it has their fuel, their snapshots and their host
//! functions, and gives the same outcome natively and in a browser.
//!
//! # Invariant
//!
//! The code sees the server's globals and no others. Where QuickJS cannot do as V8 does, the call is `Unsupported`.
//!
//! # Layout
//!
//! | part | job |
//! |---|---|
//! | `../runtime` | The TypeScript that runs before the module: the globals, `spacetime:sys`, and the entry points. |
//! | `parsing` | The parser's answers, kept between builds. |
//! | `resolve` | Which file an import names. |
//! | `graph` | Every file that the root reaches, as the code to run. |
//! | `bridge` | What QuickJS imports, and so the way from JavaScript to the host. |
//! | `machine` | QuickJS's own functions. |
//! | `load` | From a graph to a program. |
//! | `call` | One call, under its budget. |
//! | `frames` | From a stack's text to places in the source. |
//! | `spots` | The parts of the source that declare a schema. |
//! | `editor` | Fixes and the stages of plans, as edits. |

mod bridge;
mod call;
mod editor;
mod frames;
mod graph;
mod load;
mod machine;
mod parsing;
mod resolve;
mod spots;

pub use rehearsal_syntax as syntax;

use graph::Graph;
use rehearsal_host::program::{Artifact, Build, BuildOptions, Editor, Language, ReadFile, Source};
use std::cell::RefCell;
use std::rc::Rc;

/// What a shell provides. The page fetches each as a file when it is first needed.
#[derive(Clone, Copy)]
pub struct Parts {
    pub parse: fn(&syntax::Request) -> Result<syntax::Read, syntax::Refusal>,
    pub quickjs: fn() -> Result<Vec<u8>, String>,
    pub prepare: rehearsal_wasm::Prepare,
    /// A file of a package that the module itself lacks, by its path under `node_modules/`.
    pub installed: fn(&str) -> Option<Rc<str>>,
    /// Whether those packages also serve a module that has a `package.json`, and so packages of its own.
    pub serves_projects: bool,
}

#[cfg(feature = "linked")]
impl Default for Parts {
    /// A module that is only text takes its packages from around the current folder.
    fn default() -> Self {
        let quickjs = || match include_bytes!(concat!(env!("OUT_DIR"), "/quickjs.wasm")).to_vec() {
            bytes if bytes.is_empty() => {
                Err("this build has no JavaScript engine: install it again where npm is".into())
            }
            bytes => Ok(bytes),
        };
        let installed = |path: &str| {
            let here = std::env::current_dir().ok()?;
            here.ancestors()
                .find_map(|it| std::fs::read_to_string(it.join("node_modules").join(path)).ok())
                .map(Rc::from)
        };
        Self { parse: syntax::read, quickjs, prepare: rehearsal_wasm::prepare, installed, serves_projects: false }
    }
}

pub struct TypeScript {
    parts: Parts,
}

impl TypeScript {
    pub fn new(parts: Parts) -> Self {
        parsing::use_parser(parts.parse);
        Self { parts }
    }

    /// Whether the shell has the very package that this file is in, which then stays out of links and saved work.
    fn provides(&self, path: &str, read: ReadFile) -> bool {
        path.rsplit_once("node_modules/").filter(|_| self.parts.serves_projects).is_some_and(|(store, inside)| {
            let manifest = format!("{}/package.json", resolve::package_name(inside));
            read(&format!("{store}node_modules/{manifest}"))
                .is_some_and(|own| (self.parts.installed)(&manifest) == Some(own))
        })
    }
}

impl Language for TypeScript {
    fn accepts(&self, artifact: &Artifact) -> bool {
        artifact.source().is_some_and(|source| source.root() != Source::ROOT)
    }

    fn build(&self, artifact: &Artifact, _: &BuildOptions) -> Build {
        let source = artifact.to_files();
        let graph = Graph::of(&source, &self.parts);
        Build { assumptions: graph.assumptions(&source), ..Build::of(load::load(graph, &source, &self.parts)) }
    }

    fn gather(&self, read: ReadFile) -> Option<Source> {
        let gathered = RefCell::new(Source::default());
        let noting = |path: &str| {
            let text = read(path).filter(|_| !self.provides(path, read))?;
            gathered.borrow_mut().files.insert(path.into(), text.clone());
            Some(text)
        };
        noting(Source::SCRIPT_ROOT)?;
        noting(resolve::MANIFEST);
        // A fix may import such values as `Timestamp`, which the module has not needed so far.
        let values = resolve::Resolver::new(&noting).resolve(Source::SCRIPT_ROOT, graph::SDK);
        Graph::reach(&Vec::from_iter([Source::SCRIPT_ROOT].into_iter().chain(values.as_deref())), &noting);
        Some(gathered.into_inner())
    }

    fn is_fixed_text(&self, artifact: &Artifact, text: &str) -> bool {
        let said =
            text.strip_prefix("Uncaught ").and_then(|it| it.split_once("Error: ")).map_or(text, |(_, said)| said);
        let is_quoted =
            |file: &Rc<str>| ['\'', '"', '`'].iter().any(|quote| file.contains(&format!("{quote}{said}{quote}")));
        artifact.source().is_some_and(|source| source.files.values().any(is_quoted))
    }

    fn editor(&self) -> Option<&'static dyn Editor> {
        Some(&editor::TypeScriptEditor)
    }
}
