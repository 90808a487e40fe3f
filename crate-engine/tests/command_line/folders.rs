//! Finding a module, with its path crates and its configuration, in folders and in git.

use super::{Project, Ran};

const MANIFEST: &str = "[package]\nname = 'server'\nedition = '2024'\n[lib]\ncrate-type = ['cdylib']
[features]\nlive = []\n[dependencies]\nspacetimedb = '2.14'\nrules.workspace = true\n";
const HERO: &str = "#[spacetimedb::table(accessor = hero)]\npub struct Hero { stats: rules::Stats }
#[cfg(feature = \"live\")]\n#[spacetimedb::table(accessor = season)]\npub struct Season { id: u32, name: String }\n";
pub const STATS: &str = "#[derive(spacetimedb::SpacetimeType)]\npub struct Stats { pub hp: u32 }\n";

/// A repository whose one commit has a module in `server/` and its path crate in `rules/`.
pub fn workspace() -> Project {
    let project = Project::with(&[
        ("Cargo.toml", "[workspace]\nmembers = ['server', 'rules']\ndependencies.rules.path = 'rules'"),
        ("server/Cargo.toml", MANIFEST),
        ("server/src/lib.rs", HERO),
        ("rules/Cargo.toml", "[package]\nname = 'rules'\nedition = '2021'\n[dependencies]\nspacetimedb = '2'"),
        ("rules/src/lib.rs", STATS),
    ]);
    project.commit();
    project
}

impl Project {
    pub fn rehearse_in(&self, folder: &str, arguments: &str) -> Ran {
        Ran::of(self.command(arguments).current_dir(self.0.path().join(folder)))
    }
}

#[test]
fn a_path_crate_is_read_from_the_revision_and_named_from_the_repositorys_root() {
    let project = workspace();
    project.rehearse("check --from HEAD").is(0, "NoUpdateNeeded");
    project.write("rules/src/lib.rs", &STATS.replace("hp: u32", "hp: u32, mana: u32"));
    project.rehearse("check --from HEAD").is(1, "AutoMigrateError");
    project.rehearse_in("server", "check --from HEAD --format github").is(1, "file=rules/src/lib.rs,line=2");
    project.write("server/src/lib.rs", "\nfn");
    project.rehearse_in("server/src", "check --from HEAD --format github").is(1, "file=server/src/lib.rs,line=2");
}

#[test]
fn a_checkout_with_other_line_ends_is_the_same_module() {
    let project = workspace();
    project.write("rules/src/lib.rs", &STATS.replace('\n', "\r\n"));
    project.rehearse("check --from HEAD").is(0, "NoUpdateNeeded");
}

#[test]
fn features_come_from_the_flag_and_from_the_configuration() {
    let project = workspace();
    project.rehearse("inspect server").is(0, "hero").never_says(&["season"]);
    project.rehearse("inspect server --features live").is(0, "season");
    project.write("server/src/lib.rs", &HERO.replace(", name: String", ""));
    project.rehearse("check --from HEAD").is(0, "UpdatePerformed");
    project.rehearse("check --from HEAD --features live").is(1, "AutoMigrateError");

    project.write("server/Cargo.toml", &MANIFEST.replace("live = []", "live = []\nlater = []"));
    project.rehearse("check --from HEAD --features later").is(0, "UpdatePerformed");
    project.write("spacetime.json", "{ 'module-path': 'server' }");
    project.write("spacetime.prod.json", "{ 'build-options': '--features=live' }");
    project.rehearse("inspect .").is(0, "hero").never_says(&["season"]);
    project.rehearse("inspect . --env prod").is(0, "season");
}

#[test]
fn the_rust_api_publishes_with_the_features_of_the_configuration() {
    let (project, mut session) = (workspace(), rehearsal_engine::scenario::Session::new());
    project.write("spacetime.json", "{ 'module-path': 'server', 'build-options': '--features live' }");
    let publish = session.load(project.0.path()).unwrap();
    session.expect(publish).unwrap();
    assert!(session.server().schema().unwrap().table("season").is_some());
}

#[test]
fn local_configuration_applies_to_a_revision_too() {
    let project = workspace();
    project.write("spacetime.json", "{ 'module-path': 'server' }");
    project.commit();
    project.write("spacetime.local.json", "{ 'build-options': '--features live' }");
    project.write("server/src/lib.rs", &HERO.replace(", name: String", ""));
    project.rehearse_in("server", "check --from HEAD").is(1, "Removing a column name from table season");
}

#[test]
fn a_name_that_is_a_folder_and_a_branch_is_refused() {
    let project = workspace();
    project.run("git", "branch server").is(0, "");
    project.rehearse("check --from server").is(2, "write `./server` for the folder, or `server~0` for the revision");
    project.rehearse("check --from ./server").is(0, "NoUpdateNeeded");
    project.rehearse("check --from server~0").is(0, "NoUpdateNeeded");
}

#[test]
fn a_path_never_makes_both_sides_one_folder() {
    let project = workspace();
    project.write("old/server/src/lib.rs", "");
    project.write("rules/src/lib.rs", &STATS.replace("u32", "String"));
    let absolute = project.0.path().join("server");
    project.rehearse(&format!("check --from HEAD --path {}", absolute.display())).is(1, "AutoMigrateError");
    project.rehearse_in("rules", &format!("check --from ../old --path {}", absolute.display())).is(2, "is absolute");
    project.rehearse("check --from old --to rules --path ../server").is(2, "leads out of old");
}

#[cfg(unix)]
#[test]
fn a_link_in_a_revision_is_followed() {
    let project =
        Project::with(&[("shared/code/lib.rs", "mod note;"), ("shared/note.txt", NOTE), ("server/README", "")]);
    const NOTE: &str = "#[spacetimedb::table(accessor = note)] pub struct Note { id: u32, text: String }";
    for (target, link) in [("../shared/code", "server/src"), ("../note.txt", "shared/code/note.rs")] {
        std::os::unix::fs::symlink(target, project.0.path().join(link)).unwrap();
    }
    project.commit();
    project.rehearse("check --from HEAD --path server").is(0, "NoUpdateNeeded");
    project.write("shared/note.txt", &NOTE.replace(", text: String", ""));
    project.rehearse("check --from HEAD --path server").is(1, "Removing a column text");
}

#[test]
fn a_shallow_clone_says_what_to_fetch() {
    let project = workspace();
    project.run("git", "-c user.name=test -c user.email=test@example.com commit -q --allow-empty -m second").is(0, "");
    project.run("git", "clone -q --no-local --depth 1 . shallow").is(0, "");
    project.rehearse_in("shallow", "check --from HEAD~1").is(2, "git fetch --unshallow");
}

#[test]
fn a_file_that_is_not_utf_8_is_named() {
    let project = Project::with(&[("src/lib.rs", "mod cafe;")]);
    std::fs::write(project.0.path().join("src/cafe.rs"), b"// caf\xe9").unwrap();
    project.commit();
    project.rehearse("inspect .").is(2, "src/cafe.rs: the file is not UTF-8: save it as UTF-8");
    project.rehearse("check --from HEAD").is(2, "at HEAD: src/cafe.rs: the file is not UTF-8");
}

#[test]
fn a_module_in_another_language_cannot_be_told() {
    let project = Project::with(&[("spacetimedb/package.json", r#"{ "dependencies": { "spacetimedb": "2" } }"#)]);
    project.rehearse("check --from . --to .").is(3, "TypeScript");
}
