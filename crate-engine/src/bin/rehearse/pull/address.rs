//! Which database is read, on which server, and with whose token. They are found as the `spacetime` command finds them.

use rehearsal_engine::project::Destination;
use rehearsal_engine::pull::requests;
use serde::Deserialize;
use std::net::IpAddr;
use std::path::PathBuf;
use std::{env, fs, io};
use ureq::http::Uri;

pub(super) struct Address {
    /// Such as `https://maincloud.spacetimedb.com`.
    pub server: Uri,
    pub database: String,
    /// This has no `Debug` or `Display` around it, so that nothing prints it.
    pub token: String,
}

/// What the user has typed.
pub(super) struct Wanted<'a> {
    pub database: Option<&'a str>,
    pub server: Option<&'a str>,
    pub token_variable: Option<&'a str>,
}

/// The user's own `cli.toml`.
#[derive(Deserialize)]
struct Settings {
    default_server: Option<String>,
    #[serde(default)]
    server_configs: Vec<KnownServer>,
    spacetimedb_token: Option<String>,
}

#[derive(Deserialize)]
struct KnownServer {
    nickname: Option<String>,
    host: String,
    protocol: String,
}

impl Address {
    pub fn find(wanted: &Wanted<'_>, project: &[Destination]) -> Result<Self, String> {
        let (database, of_project) = destination(wanted.database, project)?;
        let settings = Settings::read()?;
        let name = wanted.server.or(of_project).or(settings.default_server.as_deref());
        let name = name.ok_or("no server is named, and `spacetime` has no default one: name it with `--server`")?;
        let known = settings.server_configs.iter().find(|server| server.answers_to(name));
        let server = parse_server(&known.map_or(name.into(), KnownServer::url))?;

        let token = match wanted.token_variable {
            // Whoever can change the project, as a pull request does, must not be able to choose who gets a token.
            Some(_) if known.is_none() && wanted.server.is_none() && !is_loopback(&server) => {
                return Err(format!("only the project names the server {name}: confirm it with `--server {name}`"));
            }
            Some(variable) => env::var(variable).ok().filter(|token| !token.trim().is_empty()).ok_or_else(|| {
                "the variable that `--token-env` names is not set: give its name, and not the token itself".to_owned()
            })?,
            None if known.is_none() => {
                return Err(format!(
                    "your login is not sent to {name}, which is not in your own configuration: add it with \
                     `spacetime server add`, or give a token for it with `--token-env NAME`"
                ));
            }
            None => settings.spacetimedb_token.ok_or("log in with `spacetime login`, or give `--token-env NAME`")?,
        };
        let token = token.trim().to_owned();
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err("the token has a space or another character that no token has".into());
        }
        Ok(Self { server, database, token })
    }

    pub fn base(&self) -> String {
        self.server.to_string().trim_end_matches('/').into()
    }

    pub fn route(&self, route: &str) -> Result<String, String> {
        requests::url(&self.base(), &self.database, route)
    }
}

/// The database's name, and the server that the project gives for it.
fn destination<'a>(wanted: Option<&str>, project: &'a [Destination]) -> Result<(String, Option<&'a str>), String> {
    let names: Vec<&str> = project.iter().filter_map(|it| it.database.as_deref()).collect();
    let name = match (wanted, &names[..]) {
        (Some(name), _) => name,
        (None, [name]) => name,
        (None, []) => {
            return Err(
                "no database is named here or in spacetime.json: name it, or the deployed module with `--from`".into(),
            );
        }
        (None, _) => return Err(format!("spacetime.json has several databases, so name one: {}", names.join(", "))),
    };
    // As for the command, a project's only entry lends its server also to a database of another name.
    let only = project.first().filter(|_| project.len() == 1);
    let entry = project.iter().find(|it| it.database.as_deref() == Some(name)).or(only);
    Ok((name.into(), entry.and_then(|it| it.server.as_deref())))
}

fn parse_server(text: &str) -> Result<Uri, String> {
    let is_sound = |uri: &Uri| {
        let has_no_user = uri.authority().is_some_and(|it| !it.as_str().contains('@'));
        matches!(uri.scheme_str(), Some("http" | "https")) && has_no_user && uri.query().is_none()
    };
    let complaint = "the server is neither one in your configuration nor a URL such as http://127.0.0.1:3000";
    text.parse().ok().filter(is_sound).ok_or(complaint.into())
}

pub(super) fn host_of(server: &Uri) -> &str {
    server.host().unwrap_or_default().trim_matches(['[', ']'])
}

fn is_loopback(server: &Uri) -> bool {
    host_of(server) == "localhost" || host_of(server).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

impl KnownServer {
    fn url(&self) -> String {
        format!("{}://{}", self.protocol, self.host)
    }

    /// A URL has to match in its scheme too, or a project could have the login sent in the clear.
    fn answers_to(&self, name: &str) -> bool {
        self.nickname.as_deref() == Some(name) || self.host == name || self.url() == name.trim_end_matches('/')
    }
}

impl Settings {
    fn read() -> Result<Self, String> {
        let Some(path) = Self::path() else { return Ok(Self::fresh()) };
        match fs::read_to_string(&path) {
            // The parser's message would quote the line, which may hold the token.
            Ok(text) => toml::from_str(&text).map_err(|_| format!("{} is not valid", path.display())),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Self::fresh()),
            Err(cause) => Err(format!("{}: {cause}", path.display())),
        }
    }

    fn path() -> Option<PathBuf> {
        if cfg!(windows) {
            return Some(dirs::data_local_dir()?.join("SpacetimeDB/config/cli.toml"));
        }
        let named = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        Some(named.or_else(|| Some(dirs::home_dir()?.join(".config")))?.join("spacetime/cli.toml"))
    }

    /// What a new installation has.
    fn fresh() -> Self {
        let servers = [("maincloud", "https", "maincloud.spacetimedb.com"), ("local", "http", "127.0.0.1:3000")];
        let server = |(nickname, protocol, host): (&str, &str, &str)| KnownServer {
            nickname: Some(nickname.into()),
            host: host.into(),
            protocol: protocol.into(),
        };
        Self {
            default_server: Some("maincloud".into()),
            server_configs: servers.map(server).into(),
            spacetimedb_token: None,
        }
    }
}
