use super::*;

const MODULE: &str = "[lib]\ncrate-type = ['cdylib']\n[dependencies]\nspacetimedb = '2'\n";

fn search_in(files: &[(&str, &str)], mut tree: Tree) -> Search {
    tree.paths =
        files.iter().map(|(path, _)| path.to_string()).filter(|it| paths::is_within(it, &tree.start)).collect();
    loop {
        let found = tree.search(&rehearsal_host::program::Languages::new([]));
        let Search::Needs(paths) = found else { return found };
        let text = |path: &str| files.iter().find(|(name, _)| *name == path).map(|(_, text)| text.to_string());
        tree.texts.extend(paths.into_iter().map(|path| (path.clone(), text(&path))));
    }
}

fn search(files: &[(&str, &str)]) -> Search {
    search_in(files, Tree::default())
}

fn choosing(name: &str) -> Tree {
    Tree { chosen: Some(name.into()), ..Tree::default() }
}

fn found(sources: &str, files: &[(&str, &str)]) -> Search {
    let source = files.iter().copied().collect();
    Search::Found { sources: sources.into(), source, features: [].into(), env: [].into() }
}

fn source_of(search: Search) -> Source {
    let Search::Found { source, .. } = search else { panic!("{search:?}") };
    source
}

#[test]
fn a_module_is_found_from_its_sources_its_folder_or_above() {
    for top in ["", "src/", "game/server/src/"] {
        let (root, view) = (format!("{top}lib.rs"), format!("{top}views/top.rs"));
        let expected = found(top.trim_end_matches('/'), &[("lib.rs", "a"), ("views/top.rs", "b")]);
        assert_eq!(search(&[(&root, "\u{feff}a"), (&view, "b"), ("README.md", "")]), expected);
    }
}

#[test]
fn clients_shared_types_and_an_archivers_litter_are_not_modules() {
    let files = [
        ("client/Cargo.toml", "[dependencies]\nspacetimedb-sdk = '2'"),
        ("client/src/lib.rs", "client"),
        ("types/Cargo.toml", "[dependencies]\nspacetimedb = '2'"),
        ("types/src/lib.rs", "types"),
        ("__MACOSX/server/src/lib.rs", "litter"),
        ("server/Cargo.toml", MODULE),
        ("server/src/._lib.rs", "litter"),
        ("server/src/lib.rs", "server"),
    ];
    assert_eq!(search(&files), found("server/src", &[("Cargo.toml", MODULE), ("lib.rs", "server")]));
}

#[test]
fn the_user_chooses_among_several() {
    let files = [("a/src/lib.rs", "a"), ("ab/src/lib.rs", "b")];
    assert_eq!(search(&files), Search::Several(vec!["a".into(), "ab".into()]));
    assert_eq!(search_in(&files, choosing("ab")), found("ab/src", &[("lib.rs", "b")]));
    assert_eq!(search(&[("notes.txt", "")]), Search::Nothing);
}

#[test]
fn the_usual_folder_comes_before_the_top_one() {
    let files = [("Cargo.toml", MODULE), ("src/lib.rs", "top"), ("spacetimedb/src/lib.rs", "usual")];
    assert_eq!(search(&files), found("spacetimedb/src", &[("lib.rs", "usual")]));
}

#[test]
fn files_that_the_source_names_come_along() {
    let root = "#[path = \"../../shared.rs\"] mod shared; include_str!(\"gone.txt\");";
    let shared = "include_str!(\n  \"server/map.json\")";
    let files = [("server/src/lib.rs", root), ("shared.rs", shared), ("server/map.json", "{}"), ("x.json", "")];
    let expected =
        found("server/src", &[("lib.rs", root), ("../../shared.rs", shared), ("../../server/map.json", "{}")]);
    assert_eq!(search(&files), expected);
}

#[test]
fn path_crates_and_the_workspace_come_along_from_above_the_start() {
    let files = [
        ("Cargo.toml", "[workspace.dependencies]\nrules = { path = 'rules' }"),
        (".cargo/config.toml", "registry.token = 'hunter2'\nenv.KEY = 'hunter2'"),
        ("rules/Cargo.toml", "package.name = 'rules'"),
        ("rules/src/lib.rs", "mod stats;"),
        ("rules/src/stats.rs", ""),
        ("rules/src/unnamed.rs", ""),
        ("server/Cargo.toml", "dependencies.rules.workspace = true"),
        ("server/src/lib.rs", ""),
    ];
    let source = source_of(search_in(&files, Tree { start: "server".into(), ..Tree::default() }));
    let above = [".cargo/config.toml", "Cargo.toml", "rules/Cargo.toml", "rules/src/lib.rs", "rules/src/stats.rs"];
    let expected = above.iter().map(|path| format!("../../{path}")).chain(["Cargo.toml".into(), "lib.rs".into()]);
    assert_eq!(Vec::from_iter(source.files.keys().cloned()), Vec::from_iter(expected));
    assert!(source.files.values().all(|text| !text.contains("hunter2")));
}

#[test]
fn the_configuration_gives_the_folder_the_features_and_the_declared_values() {
    let files = [
        (
            "spacetime.json",
            "{ 'module-path': './b', 'build-options': '--features x,y', env: { A: 1, B: 'b' }, } // Ours.",
        ),
        ("spacetime.live.json", "{ env: { A: 'live' } }"),
        ("a/src/lib.rs", ""),
        ("b/src/lib.rs", "struct Env { A: String }"),
    ];
    for (layer, value) in [(None, "1"), (Some("live".into()), "live")] {
        let Search::Found { sources, features, env, .. } = search_in(&files, Tree { layer, ..Tree::default() }) else {
            panic!()
        };
        assert_eq!(
            (&*sources, features, env),
            ("b/src", ["x".into(), "y".into()].into(), [("A".into(), value.into())].into())
        );
    }
    let unknown = Tree { layer: Some("test".into()), ..Tree::default() };
    assert_eq!(search_in(&files, unknown), Search::Invalid("there is no spacetime.test.json".into()));
}

#[test]
fn the_user_chooses_among_databases_with_different_modules() {
    let configuration = "{ database: 'one', 'module-path': 'a', children: [{ database: 'two', 'module-path': 'b' }] }";
    let files = [("spacetime.json", configuration), ("a/src/lib.rs", "a"), ("b/src/lib.rs", "b")];
    assert_eq!(search(&files), Search::Several(vec!["one".into(), "two".into()]));
    assert_eq!(search_in(&files, choosing("two")), found("b/src", &[("lib.rs", "b")]));
    assert_eq!(search_in(&files, Tree { start: "b".into(), ..Tree::default() }), found("b/src", &[("lib.rs", "b")]));
}

#[test]
fn a_broken_configuration_is_named() {
    for (text, cause) in
        [("{ database: ", "spacetime.json is not valid"), ("{ 'module-path': 'gone' }", "the folder gone")]
    {
        let answer = search(&[("spacetime.json", text), ("src/lib.rs", "")]);
        assert!(matches!(&answer, Search::Invalid(message) if message.contains(cause)), "{answer:?}");
    }
}

#[test]
fn a_module_in_another_language_is_found_by_its_project_file() {
    let files = [("package.json", "{}"), ("spacetimedb/package.json", "{ \"spacetimedb\": \"2\" }")];
    assert_eq!(search(&files), found("spacetimedb/src", &[("../package.json", "")]));
}
