//! The list of imports: each one's version, name and types, and what it does.

use super::memory::Span;
use super::reading::Search;
use super::{Answer, Fault, Host, Memory, SERVING};
use crate::machine::Cause;
use rehearsal_meter::Extern;

pub(crate) const MODULE_PREFIX: &str = "spacetime_";
pub(crate) const VERSION: (u16, u16) = (10, 6);
pub const MOST_PARAMETERS: usize = 9;

type Foreign = fn(&mut dyn Memory, [u64; MOST_PARAMETERS]) -> Result<i64, Cause>;

enum Run {
    /// One of the server's, with the minor version that brought it.
    Own(u16, fn(&mut Host, &mut dyn Memory, [u64; MOST_PARAMETERS]) -> Answer),
    /// One that an [interpreter](crate::embedding) imports from the module of this name.
    Foreign(&'static str, Foreign),
}

pub struct HostFunction {
    pub name: &'static str,
    /// Types such as `i32`, with spaces between them.
    pub parameters: &'static str,
    pub results: &'static str,
    run: Run,
}

impl HostFunction {
    pub const fn foreign(
        module: &'static str,
        name: &'static str,
        parameters: &'static str,
        results: &'static str,
        run: Foreign,
    ) -> Self {
        Self { name, parameters, results, run: Run::Foreign(module, run) }
    }

    pub fn module(&self) -> String {
        match self.run {
            Run::Own(minor, _) => format!("{MODULE_PREFIX}{}.{minor}", VERSION.0),
            Run::Foreign(module, _) => module.into(),
        }
    }

    pub fn signature(&self) -> Extern {
        Extern::function(self.parameters.trim(), self.results)
    }

    /// Runs it for the call that is being served. An `i32` is in the lower half of its argument.
    pub fn call(&self, memory: &mut dyn Memory, args: [u64; MOST_PARAMETERS]) -> Result<i64, Cause> {
        let run = match self.run {
            Run::Own(_, run) => run,
            Run::Foreign(_, run) => return run(memory, args),
        };
        match SERVING.with_borrow_mut(|host| run(host.get_or_insert_default(), memory, args)) {
            Ok(result) => Ok(result),
            Err(Fault::Told(errno)) => Ok(errno as i64),
            Err(Fault::Fatal(cause)) => Err(cause),
        }
    }
}

/// Each line is `minor name(parameters) result => body`. Every parameter is an `i32`.
macro_rules! functions {
    ($host:ident, $memory:ident; $($minor:literal $name:ident($($parameter:ident)*) $result:literal => $body:expr;)*) => {
        [$(HostFunction {
            name: stringify!($name),
            parameters: concat!($(functions!(@type $parameter)),*),
            results: $result,
            run: Run::Own($minor, |$host, $memory, [$($parameter,)* ..]| {
                let _ = &$memory;
                $(let $parameter = $parameter as u32;)*
                $body
            }),
        },)* SLEEP_UNTIL]
    };
    (@type $parameter:ident) => { "i32 " };
}

const SLEEP_UNTIL: HostFunction = HostFunction {
    name: "procedure_sleep_until",
    parameters: "i64",
    results: "i64",
    run: Run::Own(3, |host, _, [time, ..]| host.sleep_until(time as i64)),
};

pub static FUNCTIONS: [HostFunction; 31] = functions! { host, memory;
    0 table_id_from_name(name length out) "i32" => host.table_named(memory, Span(name, length), out);
    0 index_id_from_name(name length out) "i32" => host.index_named(memory, Span(name, length), out);
    0 datastore_table_row_count(table out) "i32" => host.count(memory, table, out);
    0 datastore_table_scan_bsatn(table out) "i32" => host.scan(memory, table, out);
    4 datastore_index_scan_point_bsatn(index key length out) "i32" =>
        host.filter(memory, index, Search::Point(Span(key, length)), out);
    0 datastore_index_scan_range_bsatn(index prefix length columns start start_length end end_length out) "i32" =>
        host.filter(memory, index, Search::range([prefix, length, columns, start, start_length, end, end_length]), out);
    0 datastore_btree_scan_bsatn(index prefix length columns start start_length end end_length out) "i32" =>
        host.filter(memory, index, Search::range([prefix, length, columns, start, start_length, end, end_length]), out);
    0 row_iter_bsatn_advance(scan buffer length_at) "i32" => host.advance(memory, scan, buffer, length_at);
    0 row_iter_bsatn_close(scan) "i32" => host.close(scan);

    0 datastore_insert_bsatn(table row length_at) "i32" => host.write(memory, table, None, row, length_at);
    0 datastore_update_bsatn(table index row length_at) "i32" => host.write(memory, table, Some(index), row, length_at);
    0 datastore_delete_all_by_eq_bsatn(table rows length out) "i32" => host.delete(memory, table, Span(rows, length), out);
    4 datastore_delete_by_index_scan_point_bsatn(index key length out) "i32" =>
        host.delete_found(memory, index, Search::Point(Span(key, length)), out);
    0 datastore_delete_by_index_scan_range_bsatn(index prefix length columns start start_length end end_length out) "i32" =>
        host.delete_found(memory, index, Search::range([prefix, length, columns, start, start_length, end, end_length]), out);
    0 datastore_delete_by_btree_scan_bsatn(index prefix length columns start start_length end end_length out) "i32" =>
        host.delete_found(memory, index, Search::range([prefix, length, columns, start, start_length, end, end_length]), out);
    5 datastore_clear(table out) "i32" => host.clear(memory, table, out);

    0 bytes_source_read(source buffer length_at) "i32" => host.streams.read(memory, source, buffer, length_at);
    1 bytes_source_remaining_length(source out) "i32" => host.streams.remaining(memory, source, out);
    0 bytes_sink_write(sink buffer length_at) "i32" => host.write_sink(memory, sink, buffer, length_at);

    0 console_log(level _target _target_length file file_length line message length) "" =>
        host.log(memory, level, Span(file, file_length), line, Span(message, length));
    0 console_timer_start(name length) "i32" => host.start_timer(memory, Span(name, length));
    0 console_timer_end(timer) "i32" => host.end_timer(timer);

    0 identity(out) "" => memory.put(out, &host.context.caller.database_identity.to_le_bytes());
    2 get_jwt(connection out) "i32" => host.token(memory, connection, out);
    6 env_get(key length out) "i32" => host.environment_value(memory, Span(key, length), out);
    0 volatile_nonatomic_schedule_immediate(name length args args_length) "" =>
        host.schedule(memory, Span(name, length), Span(args, args_length));
    3 procedure_start_mut_tx(out) "i32" => host.begin(memory, out);
    3 procedure_commit_mut_tx() "i32" => host.commit();
    3 procedure_abort_mut_tx() "i32" => host.abort();
    3 procedure_http_request(head head_length body body_length out) "i32" =>
        host.send(memory, Span(head, head_length), Span(body, body_length), out);
};
