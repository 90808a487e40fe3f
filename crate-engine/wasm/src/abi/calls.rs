//! What a call is told of itself, and what a procedure can do besides.

use super::memory::Span;
use super::{Answer, Errno, Host, Memory, OK, http, misuse, unsupported};
use rehearsal_database::value::bsatn::{Reader, encode_bytes};
use rehearsal_host::program::{EnvError, SendError};

const MAX_KEY_BYTES: u32 = 256;
/// The server hands over no value while this many sources are unread.
const MOST_OPEN_SOURCES: usize = 256;

impl Host {
    fn give(&mut self, memory: &mut dyn Memory, bytes: Vec<u8>, out: u32) -> Answer {
        self.hold(bytes.len())?;
        memory.put_u32(out, self.streams.source_unless_empty(bytes))
    }

    pub(super) fn token(&mut self, memory: &mut dyn Memory, connection: u32, out: u32) -> Answer {
        let (connection, caller) = (u128::from_le_bytes(memory.fixed(connection)?), &self.context.caller);
        self.require_transaction()?;
        if Some(connection) != caller.connection_id {
            return Err(unsupported("a module that asks for the token of another connection"));
        }
        let token = caller.token.as_deref().unwrap_or_default().into();
        self.give(memory, token, out)
    }

    /// An empty value gets a source too, since zero says that the key is not set.
    pub(super) fn environment_value(&mut self, memory: &mut dyn Memory, key: Span, out: u32) -> Answer {
        if !(1..=MAX_KEY_BYTES).contains(&key.1) {
            return Err(Errno::HostCallFailure.into());
        }
        let key = memory.text(key)?;
        let source = match self.context.env(&key, None) {
            Err(EnvError::InvalidKey) => return Err(Errno::HostCallFailure.into()),
            Err(_) if self.callee.is_none() => {
                return Err(misuse("the environment cannot be read while a module starts"));
            }
            Err(EnvError::Undeclared) => return Err(misuse(format!("the environment key `{key}` is not declared"))),
            Ok(Some(_)) if self.streams.sources.len() >= MOST_OPEN_SOURCES => return Err(Errno::NoSpace.into()),
            Ok(value) => value.map_or(0, |value| self.streams.sources.insert(value.bytes().collect())),
        };
        memory.put_u32(out, source)
    }

    pub(super) fn schedule(&mut self, memory: &dyn Memory, function: Span, args: Span) -> Answer {
        const BYTES_AROUND_A_CALL: u64 = 4 << 10;
        memory.check(function).and(memory.check(args))?;
        self.hold((u64::from(function.1) + u64::from(args.1) + BYTES_AROUND_A_CALL).try_into().unwrap_or(usize::MAX))?;
        self.context.schedule_immediately(memory.text(function)?, memory.bytes(args)?.into());
        Ok(OK)
    }

    pub(super) fn begin(&mut self, memory: &mut dyn Memory, out: u32) -> Answer {
        if self.callee.is_none() {
            return Err(unsupported("a module that begins a transaction while it starts"));
        }
        self.context.begin().map_err(|_| Errno::WouldBlockTransaction)?;
        memory.put(out, &self.context.now().to_le_bytes())
    }

    pub(super) fn commit(&mut self) -> Answer {
        // Each commit keeps a snapshot until the call ends.
        const BYTES_IN_A_COMMIT: usize = 8 << 10;
        self.hold(BYTES_IN_A_COMMIT)?;
        self.context.commit(self.logs.len()).map(|()| OK).map_err(|_| Errno::TransactionNotAnonymous.into())
    }

    pub(super) fn abort(&mut self) -> Answer {
        self.context.abort().map(|()| OK).map_err(|_| Errno::TransactionNotAnonymous.into())
    }

    pub(super) fn sleep_until(&mut self, time: i64) -> Answer {
        self.require_procedure("procedure_sleep_until")?;
        Ok(self.context.sleep_until(time))
    }

    /// `out` gets two sources, for the response's head and its body, or else one for an error.
    pub(super) fn send(&mut self, memory: &mut dyn Memory, head: Span, body: Span, out: u32) -> Answer {
        self.require_procedure("procedure_http_request")?;
        let request = http::decode_request(&mut Reader::new(&memory.bytes(head)?))?;
        memory.check(body)?;
        match self.context.send(&request) {
            Ok(response) => {
                self.give(memory, http::encode_response(&response), out)?;
                self.give(memory, response.body, out.saturating_add(4))
            }
            Err(SendError::Failed(message)) => {
                let mut error = Vec::new();
                encode_bytes(message.as_bytes(), &mut error);
                self.give(memory, error, out).and(Err(Errno::HttpError.into()))
            }
            Err(SendError::InTransaction) => Err(Errno::WouldBlockTransaction.into()),
            Err(SendError::Unsupported(lack)) => Err(unsupported(lack.reason)),
        }
    }

    fn require_procedure(&self, function: &str) -> Answer<()> {
        match self.context.owns_transactions() {
            true => Ok(()),
            false => Err(misuse(format!("{function} is only available in async instances"))),
        }
    }
}
