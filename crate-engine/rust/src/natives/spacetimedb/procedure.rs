//! The natives of procedures and handlers, and HTTP messages as the library's `http` crate holds them.

use super::Call;
use crate::natives::{Native, bytes};
use crate::vm::{Halt, Machine, Val, VmResult};
use rehearsal_host::program::{Headers, Request, Response, SendError};

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "begin" => |machine, _, _| Call::of(machine)?.begin().map(Val::Int),
        "end" => |machine, _, args| {
            let commit = args[0].as_bool()?.then(|| machine.lines_logged());
            Call::of(machine)?.end(commit).map(|()| Val::Unit)
        },
        "sleep_until" => |machine, _, args| Ok(Val::Int(Call::of(machine)?.context.sleep_until(args[0].as_i64()?))),
        "send" => |machine, _, args| send(machine, args[0].as_str()?, args[1].as_str()?),
        _ => return None,
    })
}

fn send(machine: &mut Machine, method: &str, url: &str) -> VmResult<Val> {
    let request = Request { method: method.into(), url: url.into(), ..Request::default() };
    match Call::of(machine)?.context.send(&request) {
        Ok(Response { status, headers, body }) => {
            machine.charge(body.len() as u64)?;
            Ok(Val::result(Ok(message([Val::record([Val::Int(status.into())]), header_map(&headers)], &body))))
        }
        Err(SendError::Failed(message)) => Ok(Val::result(Err(Val::str(message)))),
        Err(SendError::InTransaction) => Err(Halt::unsupported("an HTTP request within a transaction")),
        Err(SendError::Unsupported(lack)) => Err(Halt::unsupported(lack.reason)),
    }
}

pub(crate) fn request_to_machine(Request { method, url, headers, body }: &Request) -> Val {
    let path_start = url.match_indices('/').nth(2).map_or(url.len(), |(at, _)| at);
    let (site, target) = url.split_at(path_start);
    message(
        [Val::record([Val::str(method)]), Val::record([Val::str(site), Val::str(target)]), header_map(headers)],
        body,
    )
}

pub(crate) fn response_to_host(response: &Val) -> VmResult<Response> {
    let part = |value: &Val, path: &[usize]| {
        let found = path.iter().try_fold(value, |value, &field| value.fields().get(field));
        found.cloned().ok_or_else(|| Halt::mismatch("a response"))
    };
    let header = |entry| Ok((part(entry, &[0, 0])?.as_str()?.into(), part(entry, &[1, 0])?.as_str()?.into()));
    let entries = part(response, &[0, 1, 0])?;
    Ok(Response {
        status: part(response, &[0, 0, 0])?.as_i64()? as u16,
        headers: entries.as_slice()?.iter().map(header).collect::<VmResult<_>>()?,
        body: bytes::of(&part(response, &[1, 0])?)?,
    })
}

fn message<const N: usize>(head: [Val; N], body: &[u8]) -> Val {
    Val::record([Val::record(Vec::from(head)), Val::record([bytes::list(body)])])
}

fn header_map(headers: &Headers) -> Val {
    let wrapped = |text: &str| Val::record([Val::str(text)]);
    let entries =
        headers.iter().map(|(name, value)| Val::record([wrapped(name), wrapped(&String::from_utf8_lossy(value))]));
    Val::record([Val::list(entries)])
}
