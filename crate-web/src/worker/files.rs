//! The files around a scenario, in a folder or a zip that the user has opened.
//!
//! The page reads files and the worker parses them. So a reading stops at the first file that it lacks, and starts again
//! once the page has supplied that.

use crate::errand::{Reading, ScenarioRequest};
use rehearsal_engine::program::{Artifact, Languages, Source};
use rehearsal_engine::project::{Search, Tree, paths};
use rehearsal_engine::scenario::{Files, FoundModule, Scenario};
use std::cell::RefCell;

struct Around<'a> {
    tree: &'a Tree,
    folder: &'a str,
    languages: &'a Languages,
    needs: RefCell<Vec<String>>,
}

pub(super) fn read_scenario(
    ScenarioRequest { path, tree }: &ScenarioRequest,
    languages: &Languages,
) -> Result<Reading, String> {
    let around = Around { tree, languages, folder: paths::parent(path), needs: RefCell::default() };
    let text = around.text(paths::file_name(path));
    let read = text.and_then(|text| Scenario::from_bytes_among(text.as_bytes(), &around).map_err(|it| it.to_string()));
    let needs = around.needs.take();
    if needs.is_empty() { read.map(Reading::Done) } else { Ok(Reading::Needs(needs)) }
}

impl Around<'_> {
    fn stop_for(&self, paths: Vec<String>) -> String {
        self.needs.replace(paths);
        String::new()
    }
}

impl Files for Around<'_> {
    fn module(&self, path: &str, revision: Option<&str>) -> Result<FoundModule, String> {
        let start = paths::join(self.folder, path);
        if revision.is_some() {
            return Err("the page cannot read git: use `rehearse run`, or check the revision out to a folder".into());
        }
        if path.ends_with(".wasm") {
            // The page supplies such a file in Base64.
            return Ok(Artifact::from(Source::from_iter([(paths::file_name(path), self.text(path)?)])).into());
        }
        match (Tree { start, ..self.tree.clone() }).search(self.languages) {
            Search::Found { source, features, .. } => Ok(FoundModule { artifact: source.into(), features }),
            Search::Needs(paths) => Err(self.stop_for(paths)),
            Search::Several(names) => Err(format!("`{path}` has several modules: {}", names.join(", "))),
            Search::Invalid(cause) => Err(cause),
            Search::Nothing => Err(format!("what was opened has no module at `{path}`")),
        }
    }

    fn text(&self, path: &str) -> Result<String, String> {
        let whole = paths::join(self.folder, path);
        match self.tree.texts.get(&whole) {
            Some(text) => text.clone().ok_or_else(|| format!("what was opened has no file `{path}`")),
            None => Err(self.stop_for(vec![whole])),
        }
    }
}
