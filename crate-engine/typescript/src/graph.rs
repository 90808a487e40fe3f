//! Every file that a module's root reaches, as ES modules for QuickJS to link. Nothing is bundled, so a frame names its file.

use crate::Parts;
use crate::parsing::{self, Lines};
use crate::resolve::{PROVIDED, Resolver, is_own, is_relative, package_name};
use rehearsal_host::program::{BuildFailure, BuildMessage, ReadFile, Source, Unsupported};
use rehearsal_syntax::{Depth, Import, Read, Refusal};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub(crate) const ENTRY: &str = "<runtime>/entry.ts";
pub(crate) const HOOKS: &str = "<runtime>/hooks.ts";
const SYS: &str = "<runtime>/sys.ts";
const BRIDGE: &str = "<runtime>/bridge.ts";
const RUNTIME: [(&str, &str); 6] = [
    (ENTRY, include_str!("../runtime/entry.ts")),
    (HOOKS, include_str!("../runtime/hooks.ts")),
    (SYS, include_str!("../runtime/sys.ts")),
    (BRIDGE, include_str!("../runtime/bridge.ts")),
    ("<runtime>/globals.ts", include_str!("../runtime/globals.ts")),
    ("<runtime>/text.ts", include_str!("../runtime/text.ts")),
];
pub(crate) const SDK: &str = "spacetimedb";
const MAX_FILES: usize = 10_000;

/// One ES module.
#[derive(Default)]
pub(crate) struct Unit {
    pub text: Rc<str>,
    pub read: Rc<Read>,
    /// What runs, where neither the text nor what the parser made of it does.
    wrapped: Option<String>,
    /// Each specifier, and the name of the unit that it leads to.
    pub links: Vec<(String, String)>,
}

impl Unit {
    pub fn code(&self) -> &str {
        self.wrapped.as_deref().or(self.read.code.as_deref()).unwrap_or(&self.text)
    }
}

#[derive(Default)]
pub(crate) struct Graph {
    pub root: String,
    pub units: BTreeMap<String, Unit>,
    /// The version of the SDK, and the file of it that the module imports first.
    pub sdk: Option<(String, String)>,
    errors: Vec<BuildMessage>,
    lack: Option<Unsupported>,
}

impl Graph {
    pub fn of(source: &Source, parts: &Parts) -> Self {
        let is_served = parts.serves_projects || source.file(crate::resolve::MANIFEST).is_none();
        let read = |path: &str| {
            let provided = || path.strip_prefix(PROVIDED).filter(|_| is_served).and_then(parts.installed);
            let runtime = || RUNTIME.iter().find(|(name, _)| *name == path).map(|(_, text)| Rc::from(*text));
            runtime().or_else(|| source.file(path).cloned()).or_else(provided)
        };
        Self::reach(&[source.root(), ENTRY], &read)
    }

    /// The first of the roots is the module's.
    pub fn reach(roots: &[&str], read: ReadFile) -> Self {
        let (mut graph, resolver) = (Self { root: roots[0].into(), ..Self::default() }, Resolver::new(read));
        let mut waiting = Vec::from_iter(roots.iter().map(|root| root.to_string()));
        while let Some(path) = waiting.pop() {
            if graph.units.len() > MAX_FILES {
                graph.lack =
                    Some(Unsupported { reason: format!("a module can have at most {MAX_FILES} files here"), at: None });
                break;
            }
            if !graph.units.contains_key(&path)
                && let Some(text) = read(&path)
            {
                let unit = graph.unit(&path, text, &resolver);
                waiting.extend(unit.links.iter().map(|(_, name)| name.clone()));
                graph.units.insert(path, unit);
            }
        }
        graph.wrap_common(&resolver);
        graph
    }

    fn unit(&mut self, path: &str, text: Rc<str>, resolver: &Resolver) -> Unit {
        if path.ends_with(".json") {
            let keys: BTreeMap<String, serde::de::IgnoredAny> = serde_json::from_str(&text).unwrap_or_default();
            let code = Some(format!("module.exports = JSON.parse({});", quoted(&text)));
            let read = Read { code, common_exports: Some(keys.into_keys().collect()), ..Read::default() };
            return Unit { text, read: read.into(), ..Unit::default() };
        }
        let place = |bytes| is_own(path).then(|| Lines::of(&text).location(path, bytes));
        let parsed = parsing::read(path, &text, if is_own(path) { Depth::Declarations } else { Depth::None });
        match &parsed {
            Err(Refusal::Errors(errors)) if is_own(path) => {
                self.errors.extend(errors.iter().map(|(message, bytes)| BuildMessage::new(message, place(bytes))));
            }
            Err(Refusal::Errors(_)) => {
                self.lack = Some(Unsupported { reason: format!("{path} cannot be read"), at: None })
            }
            Err(Refusal::Unsupported(reason)) => self.lack = Some(Unsupported { reason: reason.clone(), at: None }),
            Ok(_) => {}
        }
        let (read, mut links) = (parsed.clone().unwrap_or_default(), Vec::new());
        // An `import()` is never run.
        let is_run = |import: &&Import| !import.is_call || read.common_exports.is_some();
        for Import { specifier, is_call, bytes, .. } in read.imports.iter().filter(is_run) {
            let found = match specifier.strip_prefix("spacetime:") {
                Some(module) => ["sys@2.0", "sys@2.1", "sys@2.2"].contains(&module).then(|| SYS.into()),
                None => resolver.resolve(path, specifier),
            };
            match found {
                Some(name) => {
                    if let Some((home, _)) =
                        name.rsplit_once("/dist/server/").filter(|_| package_name(specifier) == SDK)
                    {
                        self.sdk = resolver.manifest(home).map(|manifest| (manifest.version.clone(), name.clone()));
                    }
                    links.push((specifier.clone(), name));
                }
                None if *is_call => {}
                None if is_relative(specifier) && is_own(path) => {
                    self.errors.push(BuildMessage::new(format!("Could not resolve '{specifier}'"), place(bytes)));
                }
                None => drop(self.lack.get_or_insert(Unsupported { reason: missing(specifier), at: place(bytes) })),
            }
        }
        Unit { text, read, wrapped: None, links }
    }

    /// A file of CommonJS becomes a module that runs it on first use, and another that gives its exports to an `import`.
    fn wrap_common(&mut self, resolver: &Resolver) {
        let common = self.units.iter().filter(|(name, _)| **name != self.root);
        let common = BTreeMap::from_iter(
            common.filter_map(|(name, unit)| Some((name.clone(), unit.read.common_exports.clone()?))),
        );
        let mut facades: BTreeMap<(String, bool), BTreeSet<String>> = BTreeMap::new();
        for (name, unit) in &mut self.units {
            if common.contains_key(name) {
                unit.wrapped = Some(lazily(unit, |name| common.contains_key(name)));
                unit.links.push((BRIDGE.into(), BRIDGE.into()));
                continue;
            }
            for (specifier, target) in unit.links.iter_mut().filter(|(_, target)| common.contains_key(target)) {
                let (imports, is_whole) =
                    (unit.read.imports.iter().filter(|it| it.specifier == *specifier), resolver.follows_node(name));
                let names = imports.flat_map(|it| &it.names).chain(&common[target]).cloned();
                facades.entry((target.clone(), is_whole)).or_default().extend(names);
                *target = facade_name(target, is_whole);
            }
        }
        for ((name, is_whole), names) in facades {
            let named = names.iter().filter(|it| *it != "default").map(|it| quoted(it)).enumerate();
            let named: String =
                named.map(|(n, name)| format!("const _{n} = all[{name}]; export {{ _{n} as {name} }};")).collect();
            let default = if is_whole { "all" } else { "all?.__esModule ? all.default : all" };
            let code = format!("import load from 'it'; const all = load(); export default {default}; {named}");
            let facade = Unit { wrapped: Some(code), links: vec![("it".into(), name.clone())], ..Unit::default() };
            self.units.insert(facade_name(&name, is_whole), facade);
        }
    }

    /// The names of the units that these reach, themselves among them.
    pub fn closure<'a>(&'a self, roots: impl IntoIterator<Item = &'a str>) -> BTreeSet<&'a str> {
        let (mut waiting, mut reached) = (Vec::from_iter(roots), BTreeSet::new());
        while let Some(name) = waiting.pop() {
            let unit = self.units.get(name).filter(|_| reached.insert(name));
            waiting.extend(unit.iter().flat_map(|it| &it.links).map(|(_, name)| &**name));
        }
        reached
    }

    /// Why it cannot be run, if it cannot.
    pub fn failure(&self) -> Option<BuildFailure> {
        let errors = (!self.errors.is_empty()).then(|| BuildFailure::Errors(self.errors.clone()));
        errors.or_else(|| self.lack.clone().map(BuildFailure::Unsupported))
    }

    /// SDKs differ in what they declare, so one that `package.json` does not allow may give another verdict.
    pub fn assumptions(&self, source: &Source) -> Vec<BuildMessage> {
        let read = |path: &str| source.file(path).cloned();
        let mismatch = || {
            let (manifest, (version, _)) = Resolver::new(&read).manifest("..").zip(self.sdk.as_ref())?;
            let asked = manifest.dependencies.get(SDK)?;
            // To npm a bare version is exact, and to this reader it is a caret.
            let is_bare = asked.starts_with(|it: char| it.is_ascii_digit()) && !asked.contains(['x', '*']);
            let range = semver::VersionReq::parse(&format!("{}{asked}", if is_bare { "=" } else { "" })).ok()?;
            let message =
                format!("version {version} of the SDK, which runs here, does as the `{asked}` of package.json does");
            (!range.matches(&version.parse().ok()?)).then(|| BuildMessage::new(message, None))
        };
        Vec::from_iter(mismatch())
    }
}

/// The module through which an `import` reaches a file of CommonJS.
fn facade_name(file: &str, is_whole: bool) -> String {
    format!("{file}?{}", if is_whole { "whole" } else { "default" })
}

/// The code keeps its lines. A function declaration is there before any module runs, so a cycle of `require` works.
fn lazily(unit: &Unit, is_common: impl Fn(&str) -> bool) -> String {
    let (mut imports, mut table) = (format!("import {{ lack as $lack }} from '{BRIDGE}';"), String::new());
    for (number, (specifier, name)) in unit.links.iter().enumerate() {
        imports += &format!("import * as ${number} from {};", quoted(specifier));
        table += &format!(
            "case {}: return ${number}{};",
            quoted(specifier),
            if is_common(name) { ".default()" } else { "" }
        );
    }
    let require = format!(
        "(id) => {{ switch (id) {{ {table} }} $lack(`\\`require('${{id}}')\\` names nothing that is installed`); }}"
    );
    let run = format!(
        "(function (module, exports, require) {{{}\n}}).call($module.exports, $module, $module.exports, {require});",
        unit.code()
    );
    format!(
        "{imports} var $module; export default function () {{ if (!$module) {{ $module = {{ exports: {{}} }}; {run} }} return $module.exports; }}"
    )
}

pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn missing(specifier: &str) -> String {
    match specifier.split_once(':') {
        Some(("spacetime", _)) => format!("the module imports `{specifier}`, and only the SDKs of 2.x run here"),
        Some(_) => format!("the module imports `{specifier}`, which the server does not have"),
        None if package_name(specifier) == specifier => format!("the package `{specifier}` is not installed"),
        None => format!("the package `{}` is not installed, or has no `{specifier}`", package_name(specifier)),
    }
}
