//! Who may be reading a view. The server does not tell, so everyone is tried.

use rehearsal_database::data::identities;
use rehearsal_database::schema::ViewSchema;
use rehearsal_database::value::Value;
use rehearsal_host::{OWNER, Reader, Server, identity_of};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// A client of whom the database knows nothing, such as someone who has not signed up yet.
pub const VISITOR: &str = "visitor";

/// Each identity in the rows, as a client's name.
pub fn users(server: &Server) -> Vec<String> {
    server.store().map(identities).unwrap_or_default()
}

/// The connected clients, the owner, each identity in the rows, and a visitor. Each stands once, under its first name.
pub fn everyone(server: &Server) -> Vec<String> {
    let owner = server.real_owner().unwrap_or_else(|| OWNER.into());
    let all = server.clients().cloned().chain([owner]).chain(users(server)).chain([VISITOR.into()]);
    let mut seen = FxHashSet::default();
    all.filter(|client| seen.insert(identity_of(client))).collect()
}

/// Each list of arguments with which a view is known to be read. Arguments are never made up.
pub fn known_arguments(server: &Server, view: &ViewSchema) -> BTreeSet<Vec<Value>> {
    match view.parameters.is_empty() {
        true => [Vec::new()].into(),
        false => server.instances_of(&view.name).into_iter().map(|instance| instance.args).collect(),
    }
}

/// Those who hold an instance of a view.
pub fn holders(server: &Server, view: &ViewSchema) -> Vec<Reader> {
    let instances = server.instances_of(&view.name).into_iter();
    instances.map(|it| Reader { client: it.sender.unwrap_or_else(|| OWNER.into()), args: it.args }).collect()
}

/// Each of these clients with each of these lists of arguments, unless the database has that instance already.
pub fn newcomers(server: &Server, view: &ViewSchema, clients: &[String], lists: &BTreeSet<Vec<Value>>) -> Vec<Reader> {
    let instance = |it: &Reader| ((!view.is_anonymous).then(|| identity_of(&it.client)), it.args.clone());
    let held: BTreeSet<_> = holders(server, view).iter().map(instance).collect();
    let clients = || clients.iter().take(if view.is_anonymous { 1 } else { usize::MAX });
    let all =
        lists.iter().flat_map(|args| clients().map(|client| Reader { client: client.clone(), args: args.clone() }));
    all.filter(|reader| !held.contains(&instance(reader))).collect()
}
