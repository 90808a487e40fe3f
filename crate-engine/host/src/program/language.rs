//! How an artifact becomes a program.

use super::{Artifact, Build, BuildFailure, Editor, Source, Unsupported};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Gives a file by its path from a module's `src/`.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> Option<Rc<str>>;

/// Builds one kind of artifact. It may keep what it likes between builds, but a result depends on the arguments alone.
pub trait Language {
    /// Whether the artifact is this language's to build. It goes by the artifact's form, such as the names of its files.
    fn accepts(&self, artifact: &Artifact) -> bool;

    /// Builds an artifact that it [accepts](Self::accepts).
    fn build(&self, artifact: &Artifact, options: &BuildOptions) -> Build;

    /// Collects all that a build reads, if the folder holds a module in this language and cargo does not build it.
    fn gather(&self, _read: ReadFile) -> Option<Source> {
        None
    }

    /// Whether the artifact's code or its runtime says this text word for word, with no data filled in.
    fn is_fixed_text(&self, _artifact: &Artifact, _text: &str) -> bool {
        false
    }

    /// What turns remedies into this language's text. Without one, they are told in words.
    fn editor(&self) -> Option<&'static dyn Editor> {
        None
    }
}

/// What a build is told besides the module's own files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BuildOptions {
    /// The variables that the compiler sees, as through `env!`.
    pub env: BTreeMap<String, String>,
    /// The optional parts of the module to turn on, besides its default ones.
    pub features: BTreeSet<String>,
}

/// The languages that a server knows. Clones share them, and so share their work.
#[derive(Clone)]
pub struct Languages {
    known: Rc<[Rc<dyn Language>]>,
    /// A dry run, the publish that follows it and the fixes tried on it all build one artifact.
    last_build: Rc<RefCell<Option<(Artifact, BuildOptions, Build)>>>,
}

impl Languages {
    /// An artifact goes to the first of these that accepts it.
    pub fn new(known: impl IntoIterator<Item = Box<dyn Language>>) -> Self {
        Self { known: known.into_iter().map(Rc::from).collect(), last_build: Rc::default() }
    }

    pub fn only(language: impl Language + 'static) -> Self {
        Self::new([Box::new(language) as Box<dyn Language>])
    }

    /// The language that builds this artifact or, for one that has been built, its source.
    pub fn of(&self, artifact: &Artifact) -> Option<Rc<dyn Language>> {
        self.known.iter().find(|language| language.accepts(artifact)).cloned()
    }

    pub fn gather(&self, read: ReadFile) -> Option<Source> {
        self.known.iter().find_map(|language| language.gather(read))
    }

    /// An artifact that no language accepts is unsupported.
    pub fn build(&self, artifact: &Artifact, options: &BuildOptions) -> Build {
        let mut last = self.last_build.borrow_mut();
        last.take_if(|(built, with, _)| built != artifact || with != options);
        let (.., build) =
            last.get_or_insert_with(|| (artifact.clone(), options.clone(), self.build_anew(artifact, options)));
        build.clone()
    }

    fn build_anew(&self, artifact: &Artifact, options: &BuildOptions) -> Build {
        if let Artifact::Built(built) = artifact {
            let of_binary = match built.binary.clone() {
                Ok(binary) => self.build_anew(&Artifact::Binary(binary), options),
                Err(errors) => BuildFailure::Errors(errors).into(),
            };
            return built.join(of_binary, self.build_anew(&Artifact::Source(built.source.clone()), options));
        }
        match self.of(artifact) {
            Some(language) => language.build(artifact, options),
            None => BuildFailure::Unsupported(no_language_for(artifact)).into(),
        }
    }
}

/// What a module is, by how the name of one of its files ends.
const KINDS: [(&str, &str); 8] = [
    (".csproj", "a module in C#"),
    (".cs", "a module in C#"),
    ("package.json", "a module in TypeScript that has no src/index.ts"),
    (".ts", "a module in TypeScript"),
    ("CMakeLists.txt", "a module in C++"),
    (".cpp", "a module in C++"),
    (".js", "a JavaScript bundle"),
    (".wasm", "a compiled module without its bytes"),
];

fn no_language_for(artifact: &Artifact) -> Unsupported {
    let has = |source: &Source, ending: &str| source.files.keys().any(|path| path.ends_with(ending));
    let kind = match artifact {
        Artifact::Source(source) => {
            KINDS.iter().find(|(ending, _)| has(source, ending)).map_or("source in this language", |(_, kind)| kind)
        }
        Artifact::Binary(_) | Artifact::Built(_) => "a compiled module",
        Artifact::Description(_) => "a module that is only a description",
    };
    let advice =
        if kind.contains(" in C") { " from its source: give it the `.wasm` that `spacetime build` makes" } else { "" };
    Unsupported { reason: format!("Rehearsal cannot run {kind}{advice}"), at: None }
}
