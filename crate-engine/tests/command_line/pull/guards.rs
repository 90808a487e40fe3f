use super::front::{Reply, Request};
use super::{LOGIN, SECRET, Team, replay};
use std::fs;

fn refusing(status: u16, headers: &str, body: &str) -> Team {
    let (headers, body) = (headers.to_owned(), body.to_owned());
    Team::answered_by(move |_| Reply::Refusal(status, headers.clone(), body.clone()))
}

fn tokens(team: &Team) -> Vec<String> {
    let mut tokens: Vec<String> = team.heard.lock().unwrap().iter().map(|(_, token)| token.clone()).collect();
    tokens.dedup();
    tokens
}

#[test]
fn the_project_names_the_database_and_a_known_server() {
    let team = Team::replaying("busy");
    team.rehearse("pull --out copy").is(2, "no database is named");
    team.project.write("spacetime.json", "{ database: 'other', server: 'nowhere' }");
    team.project.write("spacetime.prod.json", "{ database: 'shop', server: 'own' }");
    team.rehearse("pull --out copy --env prod").is(0, "wrote");
    assert_eq!(tokens(&team), [LOGIN]);
}

#[test]
fn the_login_goes_only_to_a_server_of_the_users_own() {
    let (team, other) = (Team::replaying("busy"), Team::replaying("busy"));
    team.project.write("spacetime.json", &format!("{{ database: 'shop', server: '{}' }}", other.url));
    team.rehearse("check").is(2, "your login is not sent to");
    team.rehearse(&format!("pull --out copy --server {}", other.url)).is(2, "your login is not sent to");
    assert_eq!(other.requests(), []);
    team.rehearse("pull --out copy --token-env CI_TOKEN").is(0, "wrote");
    assert_eq!((tokens(&team), tokens(&other)), (vec![], vec!["token-of-ci".into()]));
}

#[test]
fn a_redirect_is_not_followed() {
    let other = Team::replaying("busy");
    let redirect = format!("Location: {}/v1/database/shop/schema?version=10\r\n", other.url);
    refusing(307, &redirect, "").rehearse("pull shop --out copy").is(2, "the server redirects");
    let mut recorded = replay("busy");
    let team = Team::answered_by(move |request| match request {
        Request::Schema => Reply::Refusal(307, redirect.clone(), String::new()),
        _ => recorded(request),
    });
    team.rehearse("pull shop --out copy").is(2, "the server redirects");
    assert_eq!(other.requests(), []);
}

#[test]
fn each_refusal_has_its_own_words_and_never_the_token() {
    let refusals = [
        (401, format!("bad token {LOGIN}"), "does not accept the token"),
        (404, "No such database.".into(), "no running database `shop`"),
        (503, "database is suspended".into(), "`shop` is paused"),
        (400, "no valid protocol selected".into(), "older than 2.0"),
        (403, "banned".into(), "refuses the connection"),
    ];
    for (status, body, words) in refusals {
        let team = refusing(status, "", &body);
        team.rehearse("pull shop --out copy").is(2, words).never_says(&[LOGIN]);
        assert_eq!(team.requests(), [Request::Open]);
    }
    Team::replaying("stranger").rehearse("pull shop --out copy").is(2, "only its owner can pull `shop`");
    Team::replaying("published").rehearse("pull shop --out copy").is(2, "published to during the pull");
    Team::replaying("busy").rehearse("pull shop --out copy --token-env eyJhbGci").is(2, "not set").never_says(&["eyJ"]);
    Team::replaying("busy").rehearse("pull shop --out copy --skip nobody").is(2, "names no table");
}

#[test]
fn a_busy_server_is_asked_again_but_not_for_ever() {
    let mut refusals = 0..2;
    let mut recorded = replay("busy");
    let team = Team::answered_by(move |request| match refusals.next() {
        Some(_) => Reply::Refusal(429, "Retry-After: 0\r\n".into(), String::new()),
        None => recorded(request),
    });
    team.rehearse("pull shop --out copy").is(0, "wrote");
    let team = refusing(503, "Retry-After: 0\r\n", "");
    team.rehearse("pull shop --out copy").is(2, "503");
    assert_eq!(team.requests().len(), 5);
}

#[test]
fn a_cut_connection_leaves_the_earlier_snapshot_as_it_was() {
    let mut pulls = 0;
    let mut recorded = replay("busy");
    let team = Team::answered_by(move |request| {
        pulls += u32::from(*request == Request::Open);
        match request {
            Request::Socket(text) if pulls == 2 && text.contains("reminder") => Reply::Cut,
            _ => recorded(request),
        }
    });
    team.rehearse("pull shop --out copy").is(0, "wrote");
    let before = team.files();
    team.rehearse("pull shop --out copy").is(2, "cut before the pull was whole");
    assert!(team.files() == before);
    team.rehearse("pull shop --out copy").is(0, "wrote");
}

#[test]
fn a_damaged_snapshot_is_refused() {
    let team = Team::pulled("busy", "");
    let (path, bytes) = team.files().into_iter().find(|(path, _)| path.ends_with("player.bsatn")).unwrap();
    fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    team.rehearse("check --from copy").is(2, "player.bsatn is not as it was pulled");
    fs::remove_file(path).unwrap();
    team.rehearse("check --from copy").is(2, "player.bsatn");
}

#[test]
fn a_folder_with_other_files_is_never_replaced() {
    let team = Team::pulled("busy", "");
    team.project.write("copy/notes.txt", "mine");
    team.rehearse("pull shop --out copy").is(2, "holds notes.txt");
    team.rehearse("pull shop --out spacetimedb").is(2, "holds src");
}

#[test]
fn a_snapshot_holds_no_secret_and_is_for_its_owner_alone() {
    let team = Team::pulled("busy", "");
    let files: Vec<_> = team.files().into_iter().filter(|(path, _)| path.contains("/copy/")).collect();
    assert!(files.iter().any(|(path, _)| path.ends_with(".gitignore")));
    for (path, bytes) in files {
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains(LOGIN) && !text.contains(SECRET), "{path}");
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(path).unwrap()) & 0o077, 0);
    }
}

#[cfg(unix)]
#[test]
fn a_build_does_not_see_the_token() {
    let team = Team::replaying("busy");
    let tools = team.project.0.path().join(".tools");
    team.project.write("spacetimedb/Cargo.toml", "[package]\nname = 'shop'\nedition = '2024'\n[lib]\ncrate-type = ['cdylib']\n[dependencies]\nspacetimedb = '2.14'");
    team.project.write(".tools/rustc", &format!("#!/bin/sh\necho \"[$CI_TOKEN]\" > {}/seen", tools.display()));
    fs::set_permissions(tools.join("rustc"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = team.project.command("check --database shop --token-env CI_TOKEN --build always");
    command.env("CI_TOKEN", "token-of-ci").env("PATH", &tools).env("REHEARSAL_CACHE", tools.join("cache"));
    crate::Ran::of(&mut command).is(3, "not built");
    assert_eq!(fs::read_to_string(tools.join("seen")).unwrap(), "[]\n");
}
