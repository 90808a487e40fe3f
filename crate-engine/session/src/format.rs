//! The scenario file: an example, a shared link, a docs embed and a test, all in one format.

use super::Step;
use rehearsal_host::Action;
use rehearsal_host::program::{Artifact, Source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use toml::Spanned;

/// The newest version of the format. A file without a `format` key has version 1.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scenario {
    pub title: String,
    pub steps: Vec<Step>,
    pub modules: BTreeMap<String, Artifact>,
}

/// Why a text is not a scenario.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ScenarioError {
    pub line: usize,
    pub cause: String,
}

impl ScenarioError {
    fn at(text: &[u8], offset: usize, cause: &str) -> Self {
        let line = 1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count();
        Self { line, cause: cause.trim_end().replace('\n', " ") }
    }

    fn too_long() -> Self {
        Self { line: 1, cause: format!("a scenario can have at most {} MiB", Scenario::MAX_BYTES >> 20) }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default, rename = "format")]
    _format: u32,
    #[serde(default)]
    title: String,
    steps: Vec<Spanned<toml::Value>>,
    #[serde(default)]
    modules: BTreeMap<String, Spanned<Source>>,
}

/// Read first and alone, since a newer format may have keys that this one refuses.
#[derive(Deserialize)]
struct Header {
    format: Option<Spanned<u32>>,
}

impl Scenario {
    /// The most bytes that a scenario may have.
    pub const MAX_BYTES: usize = 256 << 20;

    /// Reads a file, which must be UTF-8.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ScenarioError> {
        match std::str::from_utf8(bytes) {
            Ok(text) => Self::from_toml(text),
            Err(_) if bytes.len() > Self::MAX_BYTES => Err(ScenarioError::too_long()),
            Err(error) => Err(ScenarioError::at(bytes, error.valid_up_to(), "the file is not UTF-8: save it as UTF-8")),
        }
    }

    pub fn from_toml(text: &str) -> Result<Self, ScenarioError> {
        if text.len() > Self::MAX_BYTES {
            return Err(ScenarioError::too_long());
        }
        // The parser keeps a string's line ends as they are, and a module is the same module with either kind.
        let text = &text.replace("\r\n", "\n");
        let error = |offset: usize, cause: &str| ScenarioError::at(text.as_bytes(), offset, cause);
        let start = |cause: &toml::de::Error| cause.span().map_or(0, |span| span.start);
        let malformed = |cause: toml::de::Error| error(start(&cause), cause.message());

        let document = toml::de::DeTable::parse(text).map_err(|cause| {
            error(start(&cause), &format!("{}, in {:?}", cause.message(), line_beginning(text, start(&cause))))
        })?;
        let header = Header::deserialize(toml::de::Deserializer::from(document.clone())).map_err(malformed)?;
        if let Some(format) = header.format.filter(|format| *format.get_ref() > FORMAT) {
            let cause = format!("this is format {}, and needs a newer Rehearsal", format.get_ref());
            return Err(error(format.span().start, &cause));
        }
        let file = File::deserialize(toml::de::Deserializer::from(document)).map_err(malformed)?;

        let mut modules = BTreeMap::new();
        for (name, source) in file.modules {
            if source.get_ref().file(Source::ROOT).is_none() {
                return Err(error(source.span().start, &format!("the module `{name}` has no file `{}`", Source::ROOT)));
            }
            modules.insert(name, source.into_inner().into());
        }
        let read_step = |written: Spanned<toml::Value>| {
            let start = written.span().start;
            let step = Step::deserialize(written.into_inner()).map_err(|cause| error(start, &cause.to_string()))?;
            match &step.action {
                Action::Publish(publish) if !modules.contains_key(&publish.module) => {
                    Err(error(start, &format!("there is no module `{}` under [modules]", publish.module)))
                }
                _ => Ok(step),
            }
        };
        let steps = file.steps.into_iter().map(read_step).collect::<Result<_, _>>()?;
        Ok(Self { title: file.title, steps, modules })
    }

    /// The scenario as a file, with one step a line. It fails only on a number above TOML's limit of `i64::MAX`.
    pub fn to_toml(&self) -> Result<String, toml::ser::Error> {
        #[derive(Serialize)]
        struct Modules<'a> {
            modules: &'a BTreeMap<String, Artifact>,
        }

        let mut text = format!("format = {FORMAT}\n");
        if !self.title.is_empty() {
            text += "title = ";
            self.title.serialize(toml::ser::ValueSerializer::new(&mut text))?;
            text += "\n";
        }
        text += "steps = [\n";
        for step in &self.steps {
            text += "  ";
            step.serialize(toml::ser::ValueSerializer::new(&mut text))?;
            text += ",\n";
        }
        text += "]\n\n";
        text += &toml::to_string(&Modules { modules: &self.modules })?;
        Ok(text)
    }
}

/// Enough of the line around an offset to recognize it, and to show a character that only looks like a space.
fn line_beginning(text: &str, offset: usize) -> String {
    let start = text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |newline| newline + 1);
    text.get(start..).unwrap_or_default().chars().take_while(|&it| it != '\n').take(24).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const EVERY_STEP: &str = r#"title = "All \"of\" them"
steps = [
  { publish = "v1", env = { A = "b\nc" }, unset_env = ["D"], break_clients = true, expect = "Created" },
  { publish = "v2", replace_env = true, delete_data = true, build_env = { E = "f" }, skip_init = true },
  { call = "add", args = '["Ada"]', as = "alice" }, { sql = "SELECT * FROM t" },
  { subscribe = "SELECT * FROM t" }, { unsubscribe = "SELECT * FROM t" }, { connect = "bob" }, { disconnect = "bob" },
  { budget = 5 }, { work_cap = 6 }, { runner = "javascript" }, { advance = "1h 30m" }, { drop_view = "v" },
  { reconcile = true }, { edit = "t", delete = ["[1]"], insert = ["[2]"] },
]
[modules]
v1 = '''
mod a;
'''
v2 = { "lib.rs" = "mod a;", "a.rs" = "// ''' \\" }
"#;

    #[test]
    fn what_is_written_reads_back_the_same() {
        let scenario = Scenario::from_toml(EVERY_STEP).unwrap();
        assert_eq!(scenario.steps.len(), 15);
        assert_eq!(Scenario::from_toml(&scenario.to_toml().unwrap()), Ok(scenario));
    }

    #[test]
    fn a_file_saved_on_windows_is_the_same_scenario() {
        let saved = format!("\u{feff}{}", EVERY_STEP.replace('\n', "\r\n"));
        assert_eq!(Scenario::from_bytes(saved.as_bytes()).unwrap(), Scenario::from_toml(EVERY_STEP).unwrap());
    }

    #[test]
    fn a_mistake_is_given_with_its_line() {
        for (text, line, cause) in [
            (&b"title = 'x'"[..], 1, "missing field `steps`"),
            (b"steps = [\n{ publish = 'v9' }]", 2, "there is no module `v9`"),
            (b"steps = [\n\n{ cal = 'add' }]", 3, "unknown field `cal`"),
            (b"steps = [\n{ sql = 'x', args = '[]' }]", 2, "`args` cannot be in the same step as `sql`"),
            (b"steps = [\n{ as = 'alice' }]", 2, "this step does nothing"),
            (b"steps = [\n{ advance = 'soon' }]", 2, "`soon` is not a length of time"),
            (b"steps = []\n[modules]\nv1 = { 'main.rs' = '' }", 3, "has no file `lib.rs`"),
            (b"```toml\nsteps = []\n```", 1, "in \"```toml\""),
            (b"steps\xc2\xa0= []", 1, "steps\\u{a0}="),
            (b"\nformat = 2\nnew_key = 1", 2, "needs a newer Rehearsal"),
            (b"steps = []\ntitle = 'caf\xe9'", 2, "not UTF-8"),
        ] {
            let error = Scenario::from_bytes(text).unwrap_err();
            assert!(error.line == line && error.cause.contains(cause), "{error}");
        }
    }
}
