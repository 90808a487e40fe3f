//! Each kind of step, as a function of a [`Turn`]. They decide what is committed, and how a failure is worded.

mod adopt;
mod broadcast;
mod call;
mod connect;
mod install;
mod procedure;
mod publish;
mod schedule;
mod statement;
mod subscribe;
mod turn;
mod update;

use crate::execute::{Fault, Result};
use crate::{Action, OWNER, Played, Server, Verdict};
use rehearsal_database::data;
use std::rc::Rc;
use turn::Turn;

impl Server {
    /// Plays one step. Every failure is in the outcome, and a step that is `Unsupported` changes nothing.
    pub fn play(&mut self, action: &Action) -> Played {
        let mut turn = Turn::on(self);
        let answer = match act(&mut turn, action) {
            Ok(verdict) => schedule::run_immediate(&mut turn).map(|()| verdict),
            Err(Fault::Function { .. }) if !turn.executor.immediate.is_empty() => {
                Err(Fault::unsupported("a call that fails after it has scheduled another to run at once"))
            }
            failed => failed,
        };
        let (played, after) = turn.conclude(answer);
        if let Some(after) = after {
            *self = after;
        }
        played
    }
}

fn act(turn: &mut Turn<'_>, action: &Action) -> Result<Verdict> {
    // `owner` stands for whoever really owns an adopted database, since its rows know them by their own identity.
    let owner = turn.before.real_owner();
    let who = |client: &str| owner.clone().filter(|_| client == OWNER).unwrap_or_else(|| client.into());
    match action {
        Action::Adopt(snapshot) => return adopt::adopt(turn, snapshot),
        Action::Publish(request) => return publish::publish(turn, request),
        Action::Call { reducer, args, client } => return call::reducer(turn, reducer, args, &who(client)),
        Action::Procedure { procedure, args, client } => procedure::call(turn, procedure, args, &who(client))?,
        Action::Request { method, target, content, client } => {
            procedure::request(turn, method, target, content, &who(client))?
        }
        Action::Reply(reply) => Rc::make_mut(&mut turn.executor.runtime.replies).push(reply.clone()),
        Action::Sql { statement, client } => statement::sql(turn, statement, &who(client))?,
        Action::Edit(edit) => statement::write_rows(turn, |store| edit.apply(store))?,
        Action::Import(import) => statement::import(turn, import)?,
        Action::Generate(generate) => statement::write_rows(turn, |store| generate.apply(store))?,
        Action::Empty(table) => statement::write_rows(turn, |store| data::empty(store, table))?,
        Action::Deduplicate { table, column } => {
            statement::write_rows(turn, |store| data::deduplicate(store, table, column))?
        }
        Action::LeftOut(_) => {}
        Action::ReadAsEveryone(view) => statement::read_as_everyone(turn, view)?,
        Action::Subscribe { query, client } => subscribe::subscribe(turn, query, &who(client))?,
        Action::Unsubscribe { query, client } => subscribe::unsubscribe(turn, query, &who(client))?,
        Action::Connect { client } => connect::connect(turn, &who(client))?,
        Action::Disconnect { client } => connect::disconnect(turn, &who(client))?,
        Action::Advance(duration) => schedule::advance(turn, *duration)?,
        Action::DropView(view) => turn.committed()?.drop_view(view).ok_or_else(|| Fault::rejected("no such view"))?,
        Action::Reconcile => turn.committed()?.reconcile(),
        Action::Budget(fuel) => turn.executor.runtime.budget = *fuel,
        Action::WorkCap(fuel) => turn.executor.runtime.work_cap = *fuel,
        Action::Runner(runner) => turn.executor.runtime.runner = Some(*runner),
    }
    Ok(Verdict::Ok)
}
