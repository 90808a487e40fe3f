//! The examples of `static/examples`, and finding one by a server's message.

use crate::model::Workspace;
use rehearsal_engine::host::{Action, Verdict};
use rehearsal_engine::scenario::{Scenario, Step};
use serde::Deserialize;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Example {
    pub name: String,
    pub lesson: String,
    /// What the server says to the publish that the example is about.
    pub message: Option<String>,
    #[serde(default)]
    pub featured: bool,
    pub scenario: Scenario,
}

/// The first is the one that the page opens on.
pub fn all() -> Rc<[Example]> {
    thread_local! {
        static ALL: Rc<[Example]> =
            serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/examples.json"))).expect("examples are scenarios");
    }
    ALL.with(Rc::clone)
}

/// The examples that match some words or a pasted error, the best first.
pub fn search<'a>(examples: &'a [Example], query: &str) -> Vec<&'a Example> {
    let query = words(query);
    let mut matches: Vec<(usize, &Example)> = Vec::new();
    for (relevance, example) in examples.iter().filter_map(|example| Some((example.relevance(&query)?, example))) {
        matches.insert(matches.partition_point(|(earlier, _)| *earlier >= relevance), (relevance, example));
    }
    matches.into_iter().map(|(_, example)| example).collect()
}

impl Example {
    /// The example up to the publish that it is about, so that the repair is left to the reader.
    pub fn workspace(&self) -> Workspace {
        let mut scenario = self.scenario.clone();
        let is_the_point = |step: &Step| matches!(step.action, Action::Publish(_)) && step.expect.is_some();
        if let Some(position) = scenario.steps.iter().position(is_the_point) {
            scenario.steps.truncate(position + 1);
        }
        Workspace::from(scenario)
    }

    /// The modules that it names by the `path` of a binary, each with that file of the site.
    pub fn binaries(&self) -> Vec<(String, String)> {
        let modules = self.scenario.modules.iter();
        modules.filter_map(|(name, module)| Some((name.clone(), module.source()?.file("path")?.to_string()))).collect()
    }

    /// What people call the way in which its publish ends, where the server's message does not say that.
    fn ending(&self) -> &'static str {
        let rolls_back = self.scenario.steps.iter().any(|step| step.expect == Some(Verdict::ErrorExecutingMigration));
        if rolls_back { "rollback, rolls back, rolled back" } else { "" }
    }

    /// A pasted error has the user's own names in it, and often a log line around it, so half of the message will do.
    /// It ranks by pairs of neighbouring words, which tell apart messages that have most of their words in common.
    fn relevance(&self, query: &[String]) -> Option<usize> {
        let message = words(self.message.as_deref().unwrap_or_default());
        let pairs = message.windows(2).filter(|pair| query.windows(2).any(|asked| asked == *pair)).count();
        let shared = message.iter().filter(|word| query.contains(word)).count();
        let text = [words(&self.scenario.title), words(&self.lesson), words(self.ending()), message.clone()].concat();
        let has_every_word = query.iter().all(|asked| text.iter().any(|word| word.starts_with(asked)));
        let missed = message.windows(2).len() - pairs;
        let is_match = has_every_word || (pairs > 0 && 2 * shared >= message.len());
        is_match.then_some((2 * pairs).saturating_sub(missed))
    }
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_ascii_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn best(query: &str) -> Option<String> {
        search(&all(), query).first().map(|example| example.name.clone())
    }

    #[test]
    fn each_message_finds_an_example_that_has_it() {
        let examples = all();
        for message in examples.iter().filter_map(|example| example.message.as_ref()) {
            let found = search(&examples, &format!("Error: Database update failed: {message}\n"));
            assert_eq!(found[0].message.as_ref(), Some(message));
        }
    }

    #[test]
    fn a_message_is_found_with_other_names_in_it() {
        assert_eq!(best("RemoveView: view `my_open_todos` not found in database").as_deref(), Some("view-drift"));
    }

    #[test]
    fn the_start_of_a_word_is_enough() {
        assert_eq!(best("OUTGROW").as_deref(), Some("view-over-budget"));
        assert_eq!(best("zebra"), None);
    }
}
