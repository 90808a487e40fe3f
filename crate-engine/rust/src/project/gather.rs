//! Collects all that a module's build reads into one [`Source`], so that a link or saved work holds it.

use super::configuration::Target;
use super::paths::{ancestors, file_name, is_within, join, name_in};
use super::{Reader, Search};
use crate::cargo::{CargoConfig, Files, Flags, Graph, Lock, Manifest, digest, inputs_of, reachable, texts_in};
use crate::syntax::{Lexeme, Lexemes};
use rehearsal_host::program::{Languages, Source};
use std::collections::BTreeMap;

/// The kinds of file that a build script is taken to read, if it spells the name of one.
const SCRIPT_INPUTS: [&str; 9] = [".csv", ".json", ".json5", ".proto", ".ron", ".toml", ".txt", ".yaml", ".yml"];

type Gathered = BTreeMap<String, String>;

impl Reader<'_> {
    pub(super) fn gather(&self, folder: &str, target: Option<Target>, languages: &Languages) -> Result<Search, Search> {
        let mut sources = join(folder, "src");
        let mut gathered = Gathered::new();
        if target.as_ref().is_some_and(|target| target.is_prebuilt) {
            let bundle = folder.ends_with(".js").then(|| self.text(folder)).flatten();
            gathered
                .insert(bundle.map_or(file_name(folder), |_| Source::BUNDLE).into(), bundle.unwrap_or_default().into());
        } else {
            let manifest = self.own_manifest(folder);
            let is_listed = |path: &str| self.text(&join(folder, path)).is_some();
            if is_listed(Source::ROOT)
                && !is_listed("src/lib.rs")
                && !manifest.as_ref().is_some_and(|it| it.contains("\"lib.rs\""))
            {
                sources = folder.into();
            }
            let has_root = is_listed("src/lib.rs");
            self.settle()?;
            if manifest.is_some() || has_root || sources == folder {
                gathered = self.rust_module(&sources, manifest.as_deref());
            } else if let Some(source) = languages.gather(&|path| self.text(&join(&sources, path)).map(Into::into)) {
                gathered.extend(source.files.into_iter().map(|(path, text)| (path, text.to_string())));
            } else {
                gathered.extend(self.other_project_file(folder).map(|(name, _)| (format!("../{name}"), String::new())));
            }
        }
        self.settle()?;
        if gathered.is_empty() {
            return Err(Search::Invalid(format!(
                "spacetime.json names the folder {}, which holds no module",
                self.shown(folder)
            )));
        }
        let (flags, mut env) = target.map_or_else(|| (Flags::parse(""), BTreeMap::new()), |it| (it.flags, it.env));
        // `spacetime` sends only the values of the keys that the module declares.
        env.retain(|key, _| gathered.iter().any(|(path, text)| is_own_code(path) && declares_field(text, key)));
        gathered.extend(flags.without_features().map(|text| (Flags::FILE.into(), text)));
        Ok(Search::Found { sources, source: gathered.into_iter().collect(), features: flags.features, env })
    }

    /// A package that the workspace above it excludes is a workspace of its own. A source does not say what its folder is
    /// called, and so the build could not tell: the manifest is made to say it.
    fn own_manifest(&self, folder: &str) -> Option<String> {
        let read = |folder: &str| Manifest::parse(Manifest::OWN, self.text(&join(folder, Source::MANIFEST))?).ok();
        let text = self.text(&join(folder, Source::MANIFEST))?;
        let workspace =
            ancestors(folder).find_map(|home| Some((home, read(home).filter(|it| it.get(&["workspace"]).is_some())?)));
        let is_excluded = workspace.is_some_and(|(home, workspace)| {
            let covers = |key| workspace.list(&["workspace", key]).any(|path| is_within(folder, &join(home, path)));
            home != folder && covers("exclude") && !covers("members")
        });
        Some(if is_excluded {
            format!("{text}\n# The workspace above excludes this package.\n[workspace]\n")
        } else {
            text.into()
        })
    }

    fn rust_module(&self, sources: &str, manifest: Option<&str>) -> Gathered {
        let files: Files = &|path| if path == Source::MANIFEST { manifest } else { self.text(&join(sources, path)) };
        let mut gathered = Gathered::from_iter(manifest.map(|text| (Source::MANIFEST.into(), text.into())));
        // A file that no `mod` line names counts too, since `spacetime` searches it for print statements.
        let own = self.listed(sources).filter(|path| path.ends_with(".rs")).map(|path| name_in(sources, path));
        gathered.extend(own.filter_map(|path| files(&path).map(|text| (path, text.into()))));
        add_crate(Source::ROOT, files, &mut gathered);

        // A path crate's manifest that is not TOML has to come along, for the build to report.
        let broken = std::cell::RefCell::new(None);
        let noting: Files =
            &|path| files(path).inspect(|text| drop(broken.replace(Some((path.to_owned(), text.to_string())))));
        match Graph::read(noting) {
            Ok(Some(graph)) => add_packages(&graph, files, &mut gathered),
            Ok(None) => return gathered,
            Err(_) => gathered.extend(broken.take()),
        }
        for path in CargoConfig::paths().filter(|path| !join(sources, path).starts_with("..")) {
            gathered.extend(files(&path).and_then(CargoConfig::abridged).map(|text| (path, text)));
        }
        gathered
    }
}

fn add_crate(root: &str, files: Files, gathered: &mut Gathered) {
    gathered.extend(reachable(root, files).into_iter().map(|(path, text)| (path, text.into())));
}

fn add_packages(graph: &Graph, files: Files, gathered: &mut Gathered) {
    for package in &graph.packages {
        for manifest in [&package.manifest].into_iter().chain(&package.workspace) {
            gathered.insert(Manifest::stored_as(&manifest.path).into(), manifest.text.clone());
        }
        add_crate(&package.root_file(), files, gathered);
        let Some((code, script)) = package.script().and_then(|path| Some((files(&path)?, path))) else { continue };
        add_crate(&script, files, gathered);
        // A script's inputs may be large or secret, so only their digests come along.
        let names = texts_in(code).filter_map(|text| text.rsplit('=').next());
        let inputs = names.filter(|name| SCRIPT_INPUTS.iter().any(|ending| name.ends_with(ending)));
        let digests =
            inputs.filter_map(|name| Some(format!("{} {name}\n", digest([files(&package.manifest.resolve(name))?]))));
        gathered.extend(Some((inputs_of(&script), digests.collect::<String>())).filter(|(_, text)| !text.is_empty()));
    }
    let path = Lock::path(graph);
    gathered.extend(files(&path).and_then(Lock::parse).map(|lock| (path, lock.abridged(graph))));
}

fn is_own_code(path: &str) -> bool {
    path.ends_with(".rs") || (path.ends_with(".ts") && !path.contains("node_modules/"))
}

/// Whether the code has `name:`, as the field of an `#[env]` struct does.
fn declares_field(code: &str, name: &str) -> bool {
    let lexemes = || Lexemes::new(code).map(|(lexeme, _)| lexeme);
    code.contains(name)
        && lexemes()
            .zip(lexemes().skip(1))
            .any(|pair| matches!(pair, (Lexeme::Word(word), Lexeme::Punct { symbol: ':', .. }) if word == name))
}
