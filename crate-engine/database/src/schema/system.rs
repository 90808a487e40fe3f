//! The server's own tables, as far as a module's names can run into them.

/// In alphabetical order, each with a number of bytes that none of its encoded rows is shorter than. A 0 claims
/// nothing.
const SYSTEM_TABLES: [(&str, usize); 26] = [
    ("st_client", 48),
    ("st_column", 14),
    ("st_column_accessor", 12),
    ("st_connection_credentials", 20),
    ("st_constraint", 13),
    ("st_env", 0),
    ("st_event_table", 4),
    ("st_inbound_msg", 0),
    ("st_inbound_stream", 0),
    ("st_index", 13),
    ("st_index_accessor", 8),
    ("st_module", 105),
    ("st_outbound_msg", 0),
    ("st_outbound_stream", 0),
    ("st_outbox", 0),
    ("st_row_level_security", 8),
    ("st_scheduled", 18),
    ("st_sequence", 94),
    ("st_table", 11),
    ("st_table_accessor", 8),
    ("st_var", 6),
    ("st_view", 11),
    ("st_view_arg", 12),
    ("st_view_column", 14),
    ("st_view_param", 14),
    ("st_view_sub", 61),
];

pub fn is_system_table(name: &str) -> bool {
    smallest_system_row(name).is_some()
}

/// A lower bound on the bytes of an encoded row of a system table. `None` if no system table has this name.
#[inline]
pub fn smallest_system_row(name: &str) -> Option<usize> {
    // Every insert asks, and nearly every name fails this first test.
    if !name.starts_with("st_") {
        return None;
    }
    SYSTEM_TABLES.iter().find(|(table, _)| *table == name).map(|(_, bytes)| *bytes)
}
