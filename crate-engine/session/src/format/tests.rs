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
        (b"steps = []\nmodules.v1 = { git = 'main' }", 2, "`git` needs a `path`"),
        (b"steps = []\nmodules.v1 = { path = '.', rev = 'main' }", 2, "unknown field `rev`"),
        (b"steps = []\nmodules.v1 = { path = 'C:\\game' }", 2, "is absolute"),
        (b"steps = [\n{ import = 't', data = { file = 't.csv' } }]", 2, "unknown field `file`"),
        (b"steps = []\nmodules.v1 = { path = 'server' }", 2, "`server` is not read"),
        (b"steps = [\n{ import = 't', data = { path = 't.csv' } }]", 2, "`t.csv` is not read"),
        (b"```toml\nsteps = []\n```", 1, "in \"```toml\""),
        (b"steps\xc2\xa0= []", 1, "steps\\u{a0}="),
        (b"\nformat = 3\nnew_key = 1", 2, "needs a newer Rehearsal"),
        (b"steps = []\ntitle = 'caf\xe9'", 2, "not UTF-8"),
    ] {
        let error = Scenario::from_bytes(text).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{error}");
    }
}

/// Gives each path back as its content.
struct Echo;

impl Files for Echo {
    fn module(&self, path: &str, revision: Option<&str>) -> Result<FoundModule, String> {
        Ok(FoundModule { artifact: format!("{path} {revision:?}").as_str().into(), features: ["live".into()].into() })
    }

    fn text(&self, path: &str) -> Result<String, String> {
        Ok(path.into())
    }
}

#[test]
fn what_a_scenario_names_is_taken_in_and_its_rows_are_private() {
    let naming = r"steps = [{ publish = 'a', features = ['x'] }, { import = 't', data = { path = 'rows\t.csv' } }]
        modules = { a = { path = '../server' }, b = { git = 'v1', path = '.' } }";
    let holding = r#"steps = [{ publish = 'a', features = ['live', 'x'] }, { import = 't', data = 'rows/t.csv', private_rows = ['t'] }]
        modules = { a = '../server None', b = '. Some("v1")' }"#;
    let scenario = Scenario::from_bytes_among(naming.as_bytes(), &Echo).unwrap();
    assert_eq!(Scenario::from_toml(holding).as_ref(), Ok(&scenario));
    assert_eq!(Scenario::from_toml(&scenario.to_toml().unwrap()), Ok(scenario));
}
