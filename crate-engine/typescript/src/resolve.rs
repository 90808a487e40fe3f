//! Which file an import names, as the bundler of `spacetime build` decides that.

use rehearsal_host::program::ReadFile;
use rehearsal_host::program::paths::{join, parent};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::iter::successors;
use std::rc::Rc;

pub(crate) const MANIFEST: &str = "../package.json";
const CONFIGURATION: &str = "../tsconfig.json";
/// The folder of the packages that a shell provides. It is tried last.
pub(crate) const PROVIDED: &str = "<provided>/node_modules/";

const ENDINGS: [&str; 6] = [".ts", ".tsx", ".mjs", ".js", ".cjs", ".json"];
const CONDITIONS: [&str; 4] = ["production", "import", "default", "browser"];
/// pnpm and bun link a package into `node_modules`, and keep those that it needs beside its real place.
const STORES: [&str; 3] = ["node_modules", "node_modules/.pnpm/node_modules", "node_modules/.bun/node_modules"];
const HIGHEST_FOLDER: &str = "../../../../../..";

#[derive(Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Manifest {
    pub version: String,
    pub dependencies: BTreeMap<String, String>,
    r#type: String,
    exports: Option<Target>,
    imports: Option<Target>,
    module: Option<Target>,
    main: Option<Target>,
}

/// What `exports` may hold.
#[derive(serde::Deserialize)]
#[serde(untagged)]
enum Target {
    Path(String),
    Any(Vec<Target>),
    /// By subpath or by condition.
    Choice(#[serde(deserialize_with = "in_order")] Vec<(String, Target)>),
    Blocked(IgnoredAny),
}

fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, Target)>, D::Error> {
    struct Entries;

    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<(String, Target)>;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| entries.next_entry().transpose()).collect()
        }
    }

    deserializer.deserialize_map(Entries)
}

impl Target {
    fn path(&self) -> Option<&str> {
        match self {
            Self::Path(path) => Some(path),
            Self::Any(targets) => targets.iter().find_map(Self::path),
            Self::Choice(targets) => {
                targets.iter().filter(|(key, _)| CONDITIONS.contains(&&**key)).find_map(|(_, it)| it.path())
            }
            Self::Blocked(_) => None,
        }
    }

    /// `subpath` is such as `.`, `./server` or `#util`.
    fn path_of(&self, subpath: &str) -> Option<String> {
        match self {
            Self::Choice(targets) if targets.iter().any(|(key, _)| key.starts_with(['.', '#'])) => {
                let (target, star) = best_match(targets.iter().map(|(key, target)| (&**key, target)), subpath)?;
                Some(target.path()?.replace('*', star))
            }
            whole => whole.path().filter(|_| subpath == ".").map(String::from),
        }
    }
}

/// The value of the pattern that fits best, and what its `*` stands for.
fn best_match<'a, 'n, T>(patterns: impl Iterator<Item = (&'a str, T)>, name: &'n str) -> Option<(T, &'n str)> {
    let fitting = patterns.filter_map(|(pattern, value)| match pattern.split_once('*') {
        Some((start, end)) => Some((start.len(), value, name.strip_prefix(start)?.strip_suffix(end)?)),
        None => (pattern == name).then_some((usize::MAX, value, "")),
    });
    fitting.max_by_key(|(closeness, ..)| *closeness).map(|(_, value, star)| (value, star))
}

#[derive(Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Configuration {
    compiler_options: Aliases,
}

#[derive(Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Aliases {
    base_url: Option<String>,
    paths: BTreeMap<String, Vec<String>>,
}

pub(crate) struct Resolver<'a> {
    read: ReadFile<'a>,
    aliases: Aliases,
    manifests: RefCell<BTreeMap<String, Option<Rc<Manifest>>>>,
}

impl<'a> Resolver<'a> {
    pub fn new(read: ReadFile<'a>) -> Self {
        // The reader of JSON5 goes one call deeper for each bracket.
        let text = read(CONFIGURATION).filter(|text| text.matches(['{', '[']).count() < 500);
        let configuration: Configuration = text.and_then(|text| json5::from_str(&text).ok()).unwrap_or_default();
        Self { read, aliases: configuration.compiler_options, manifests: RefCell::default() }
    }

    /// `from` is the file that imports.
    pub fn resolve(&self, from: &str, specifier: &str) -> Option<String> {
        let folder = parent(from);
        if is_relative(specifier) {
            return self.file(&join(folder, specifier));
        }
        if specifier.starts_with('#') {
            let (home, manifest) = upwards(folder).find_map(|home| self.manifest(&home).map(|it| (home, it)))?;
            return self.file(&join(&home, &manifest.imports.as_ref()?.path_of(specifier)?));
        }
        self.aliased(specifier).filter(|_| is_own(from)).or_else(|| self.in_package(folder, specifier))
    }

    fn aliased(&self, specifier: &str) -> Option<String> {
        let Aliases { base_url, paths } = &self.aliases;
        let base = join("..", base_url.as_deref().unwrap_or_default());
        let listed = best_match(paths.iter().map(|(pattern, paths)| (&**pattern, paths)), specifier);
        let listed = listed.into_iter().flat_map(|(paths, star)| paths.iter().map(move |path| path.replace('*', star)));
        listed.chain(base_url.as_ref().map(|_| specifier.into())).find_map(|path| self.file(&join(&base, &path)))
    }

    fn in_package(&self, folder: &str, specifier: &str) -> Option<String> {
        let (name, subpath) = specifier.split_at(package_name(specifier).len());
        let stores =
            upwards(folder).flat_map(|folder| STORES.map(|store| join(&folder, store))).chain([PROVIDED.into()]);
        let (home, manifest) =
            stores.map(|store| join(&store, name)).find_map(|it| self.manifest(&it).map(|found| (it, found)))?;
        match &manifest.exports {
            Some(exports) => self.plain_file(&join(&home, &exports.path_of(&format!(".{subpath}"))?)),
            None => self.file(&join(&home, subpath)),
        }
    }

    /// Whether the file is an ES module by Node's rules. To such a file, the default export of CommonJS is always the whole.
    pub fn follows_node(&self, path: &str) -> bool {
        let nearest = || upwards(parent(path)).find_map(|folder| self.manifest(&folder));
        path.ends_with(".mjs")
            || path.ends_with(".mts")
            || nearest().is_some_and(|manifest| manifest.r#type == "module")
    }

    pub fn manifest(&self, folder: &str) -> Option<Rc<Manifest>> {
        let read =
            || Some(Rc::new(serde_json::from_str(&(self.read)(&join(folder, "package.json"))?).unwrap_or_default()));
        self.manifests.borrow_mut().entry(folder.into()).or_insert_with(read).clone()
    }

    /// `../src/a` is `a`, and must not become a second module.
    fn file(&self, path: &str) -> Option<String> {
        let path = path.strip_prefix("../src/").unwrap_or(path);
        let as_folder = |path: &str| self.plain_file(path).or_else(|| self.plain_file(&join(path, "index")));
        self.plain_file(path).or_else(|| {
            let manifest = self.manifest(path).unwrap_or_default();
            let mut mains = [&manifest.module, &manifest.main].into_iter().flatten().filter_map(Target::path);
            mains.find_map(|main| as_folder(&join(path, main))).or_else(|| self.plain_file(&join(path, "index")))
        })
    }

    /// TypeScript lets `./a.js` name `a.ts`.
    fn plain_file(&self, path: &str) -> Option<String> {
        let whole = path.rsplit('/').next().is_some_and(|name| name.contains('.')).then(|| path.to_owned());
        let typed = [(".js", ".ts"), (".mjs", ".mts")]
            .map(|(script, typed)| Some(path.strip_suffix(script)?.to_owned() + typed));
        let mut candidates =
            whole.into_iter().chain(typed.into_iter().flatten()).chain(ENDINGS.map(|it| format!("{path}{it}")));
        candidates.find(|candidate| (self.read)(candidate).is_some())
    }
}

pub(crate) fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

/// Whether a file is the module's own, and neither a package's nor the runtime's.
pub(crate) fn is_own(path: &str) -> bool {
    !path.contains("node_modules/") && !path.starts_with('<')
}

/// `@noble/curves` of `@noble/curves/ed25519`.
pub(crate) fn package_name(specifier: &str) -> &str {
    let end = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    &specifier[..end.map_or(specifier.len(), |(at, _)| at)]
}

fn upwards(folder: &str) -> impl Iterator<Item = String> {
    successors(Some(folder.to_owned()), |folder| {
        (folder.len() < HIGHEST_FOLDER.len() || !folder.ends_with("..")).then(|| join(folder, ".."))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_import_names_the_file_that_the_bundler_takes() {
        let exports = r#"{"exports": {".": {"types": "./t.d.ts", "require": "./r.cjs", "import": "./i.mjs", "default": "./d.js"}, "./x/*": "./dist/*.js"}}"#;
        let files = BTreeMap::from([
            ("../tsconfig.json", "{ compilerOptions: { paths: { '@/*': ['./src/*'], }, }, } // as people write it"),
            ("../node_modules/a/package.json", exports),
            ("../../node_modules/@b/c/package.json", r#"{"main": "lib"}"#),
            ("../node_modules/.pnpm/node_modules/d/package.json", "{}"),
        ]);
        let cases = [
            ("./tables", "tables/index.ts"),
            ("./util.js", "util.ts"),
            ("@/util", "util.ts"),
            ("../../shared/rules", "../../shared/rules.ts"),
            ("a", "../node_modules/a/i.mjs"),
            ("a/x/y", "../node_modules/a/dist/y.js"),
            ("@b/c", "../../node_modules/@b/c/lib/index.js"),
            ("d", "../node_modules/.pnpm/node_modules/d/index.js"),
        ];
        let read =
            |path: &str| files.get(path).copied().or(cases.iter().any(|it| it.1 == path).then_some("")).map(Rc::from);
        let resolver = Resolver::new(&read);
        for (specifier, path) in cases {
            assert_eq!(resolver.resolve("index.ts", specifier).as_deref(), Some(path));
        }
        assert_eq!(["a/i.mjs", "e", "./gone"].map(|it| resolver.resolve("index.ts", it)), [None, None, None]);
    }
}
