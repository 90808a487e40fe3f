//! Parses the module and its path crates, and collects their items.
//!
//! An attribute macro is expanded while parsing, by its name, before any import is resolved. So after
//! `use spacetimedb as db;` the parser does not know `#[db::table]`. The resolver then finds where that path leads, and
//! the crate is parsed again with the answer.

use crate::cargo::Plan;
use crate::expand::{Expander, KnownMacros};
use crate::items::Items;
use crate::problem::Checked;
use crate::syntax::{Config, Configs, Parser, SourceMap, load_crate};
use crate::{Cache, Krate, Problem};
use rehearsal_host::program::{BuildOptions, Source};
use std::collections::BTreeMap;
use std::rc::Rc;

/// For each unit, what becomes its [`Config::renamed_macros`].
type Renames = Vec<BTreeMap<String, String>>;
type Loaded = (Rc<SourceMap>, Checked<Rc<Krate>>);

/// Keeps what it parsed and checked for the next edit.
#[derive(Default)]
pub(super) struct Loader {
    parsers: Vec<Parser>,
    cache: Cache,
    /// As they were last time, which is nearly always how they still are.
    renames: Renames,
}

impl Loader {
    pub fn load(&mut self, plan: &Plan, source: &Source, options: &BuildOptions) -> Loaded {
        let count = plan.units.len();
        self.parsers.resize_with(count, || Parser::new(&KnownMacros));
        self.renames.resize_with(count, BTreeMap::new);
        if self.renames.iter().any(|renames| !renames.is_empty()) {
            let loaded = self.attempt(plan, source, options);
            if loaded.1.as_ref().is_ok_and(|krate| renames(krate.items(), count).is_ok_and(|it| it == self.renames)) {
                return loaded;
            }
            self.renames.fill_with(BTreeMap::new);
        }
        let (map, krate) = self.attempt(plan, source, options);
        match krate.as_ref().map(|krate| renames(krate.items(), count)) {
            Ok(Ok(found)) if found != self.renames => {
                self.renames = found;
                self.attempt(plan, source, options)
            }
            Ok(Err(ambiguity)) => (map, Err(ambiguity)),
            _ => (map, krate),
        }
    }

    fn attempt(&mut self, plan: &Plan, source: &Source, options: &BuildOptions) -> Loaded {
        let units = plan.units.iter().zip(&self.renames);
        let configs: Configs = units
            .map(|(unit, renames)| Rc::new(Config { renamed_macros: renames.clone(), ..unit.config.clone() }))
            .collect();
        let files = Rc::new(source.files.iter().map(|(path, text)| (path.clone(), text.to_string())).collect());
        let mut map = SourceMap::default();
        let parsers = self.parsers.iter_mut().enumerate();
        let roots: Result<Vec<_>, _> =
            parsers.map(|(unit, parser)| load_crate(parser, &files, &configs[unit], unit, &mut map)).collect();
        let map = Rc::new(map);
        let krate = roots.map_err(Box::<Problem>::from).and_then(|roots| {
            let expander = Expander::new(configs.clone(), files, Rc::new(options.env.clone()), map.clone());
            Krate::new(
                &Vec::from_iter(roots.iter().map(Vec::as_slice)),
                expander,
                configs,
                map.clone(),
                &mut self.cache,
            )
        });
        (map, krate)
    }
}

/// Fails where one crate uses a spelling for two different macros, since the parser goes by the spelling alone.
fn renames(items: &Items, units: usize) -> Checked<Renames> {
    let mut meanings = BTreeMap::new();
    for (module, path) in items.resolver.applied_paths() {
        let written: Vec<_> = path.segments.iter().map(|segment| &*segment.ident.name).collect();
        let known: &mut Vec<_> = meanings.entry((items.defs.unit_of(*module), written)).or_default();
        let meaning = items.resolver.library_macro(*module, path);
        if known.iter().all(|(other, _)| *other != meaning) {
            known.push((meaning, path.span));
        }
    }
    let mut renames = vec![BTreeMap::new(); units];
    for ((unit, segments), known) in meanings {
        let written = segments.join("::");
        for (krate, name) in known.iter().filter_map(|(meaning, _)| *meaning) {
            let own = format!("{krate}::{name}");
            if (segments.last() == Some(&name) && KnownMacros.knows(&written)) || !KnownMacros.knows(&own) {
                continue;
            }
            if let [_, (_, span), ..] = known[..] {
                return Err(Problem::unsupported(span, format!("`{written}` as the name of two different macros")));
            }
            renames[unit].insert(written.clone(), own);
        }
    }
    Ok(renames)
}
