//! What only a procedure or an HTTP handler can do: run transactions of its own, sleep, and make requests.

use super::{Caller, Commit, Context, Effects};
use crate::program::{Environment, Reply, Request, Response, SendError, http};
use rehearsal_database::schema::Schema;
use rehearsal_database::store::{MAX_ROWS, Store, Table, Uncommitted};
use std::rc::Rc;

/// Whose transaction a call is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Transaction {
    /// A reducer's or a view's, which only the host can end.
    #[default]
    Hosts,
    /// One that a procedure has begun.
    Own,
    /// A procedure is between transactions. It sees no table: a read finds nothing, and a write fails.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransactionError {
    /// Transactions do not nest.
    AlreadyOpen,
    /// The function has begun no transaction.
    NotBegun,
}

impl Context {
    pub fn for_procedure(schema: Rc<Schema>, store: Store, environment: Environment, caller: Caller) -> Self {
        let mut context = Self::for_reducer(schema, store, environment, caller);
        (context.transaction, context.effects.store) = (Transaction::None, Store::default());
        context
    }

    /// Gives the call the replies to its requests and, if it is a handler's, the request that it is to answer.
    pub fn online(self, request: Option<Request>, replies: Rc<Vec<Reply>>) -> Self {
        Self { request, replies, ..self }
    }

    /// The request that a handler is to answer.
    pub fn take_request(&mut self) -> Option<Request> {
        self.request.take()
    }

    pub fn is_in_transaction(&self) -> bool {
        self.transaction != Transaction::None
    }

    /// Whether it is a procedure's or a handler's.
    pub fn owns_transactions(&self) -> bool {
        self.transaction != Transaction::Hosts
    }

    /// The time, in microseconds since 1970. It is a little later each time that it is asked for.
    pub fn now(&mut self) -> i64 {
        self.micros_passed = self.micros_passed.saturating_add(1);
        self.caller.timestamp.saturating_add(self.micros_passed)
    }

    /// Gives the time of waking.
    pub fn sleep_until(&mut self, time: i64) -> i64 {
        self.micros_passed = self.micros_passed.max(time.saturating_sub(self.caller.timestamp));
        let now = self.now();
        *self.effects.woke_at.insert(now)
    }

    /// # Errors
    ///
    /// Any [`SendError`].
    pub fn send(&self, request: &Request) -> Result<Response, SendError> {
        if self.is_in_transaction() { Err(SendError::InTransaction) } else { http::answer(&self.replies, request) }
    }

    /// A transaction that a procedure has left open is aborted.
    pub fn finish(mut self) -> Effects {
        if self.owns_transactions() {
            self.effects.left_open = self.is_in_transaction();
            self.effects.take_writes();
            self.effects.store = self.effects.uncommitted.committed().clone();
        }
        self.effects
    }

    /// Begins a transaction of the function's own.
    ///
    /// # Errors
    ///
    /// In a reducer, in a view, and in another transaction.
    pub fn begin(&mut self) -> Result<(), TransactionError> {
        if self.transaction != Transaction::None {
            return Err(TransactionError::AlreadyOpen);
        }
        self.effects.store = self.effects.uncommitted.committed().clone();
        self.room_for_rows = MAX_ROWS.saturating_sub(self.effects.store.tables().map(Table::len).sum());
        self.transaction = Transaction::Own;
        Ok(())
    }

    /// Keeps the writes since [`begin`](Self::begin). The call has logged `lines_logged` lines so far.
    ///
    /// # Errors
    ///
    /// If that has not been called.
    pub fn commit(&mut self, lines_logged: usize) -> Result<(), TransactionError> {
        let commit = Commit { lines_logged, ..self.end()? };
        let mut committed = commit.store.clone();
        committed.forget_events();
        self.effects.uncommitted = Uncommitted::since(committed);
        self.effects.commits.push(commit);
        Ok(())
    }

    /// Drops the writes since [`begin`](Self::begin).
    ///
    /// # Errors
    ///
    /// If that has not been called.
    pub fn abort(&mut self) -> Result<(), TransactionError> {
        self.end()?;
        self.effects.uncommitted = Uncommitted::since(self.effects.uncommitted.committed().clone());
        Ok(())
    }

    fn end(&mut self) -> Result<Commit, TransactionError> {
        if self.transaction != Transaction::Own {
            return Err(TransactionError::NotBegun);
        }
        self.transaction = Transaction::None;
        Ok(self.effects.take_writes())
    }
}
