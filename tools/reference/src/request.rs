//! A request to one of a module's routes. The server's HTTP layer is not published, so this calls what it would.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use spacetimedb::host::ModuleHost;
use spacetimedb_auth::identity::ConnectionAuthCtx;
use spacetimedb_lib::http::{Method, Request, Version};

pub async fn send(module: &ModuleHost, auth: ConnectionAuthCtx, target: &str, step: &Value) -> Result<Value> {
    let method = match step["method"].as_str().unwrap_or("GET") {
        "GET" => Method::Get,
        "POST" => Method::Post,
        "PUT" => Method::Put,
        "DELETE" => Method::Delete,
        other => Method::Extension(other.into()),
    };
    let path = target.split('?').next().unwrap_or_default();
    let (handler, ..) = module.info.module_def.match_http_route(&method, path).context("no such route")?;
    let header =
        |(name, value): (&String, &Value)| Some((Some(name.to_lowercase().into()), value.as_str()?.as_bytes().into()));
    let headers = step["headers"].as_object().into_iter().flatten().filter_map(header).collect();
    let uri = format!("http://localhost/v1/database/rehearsal/route{target}");
    let request = Request { method, headers, timeout: None, uri, version: Version::Http11 };
    let body = step["body"].as_str().unwrap_or_default().to_owned().into();
    Ok(match module.call_http_handler(auth, handler, request, body).await {
        Ok((response, body)) => {
            let headers = response
                .headers
                .into_iter()
                .map(|(name, value)| format!("{name}: {}", String::from_utf8_lossy(&value)));
            let row =
                [response.code.to_string(), Vec::from_iter(headers).join("\n"), String::from_utf8_lossy(&body).into()];
            json!({"result": "Ok", "columns": ["status", "headers", "body"], "rows": [row]})
        }
        Err(error) => json!({"result": "Failed", "errors": [error.to_string()]}),
    })
}
