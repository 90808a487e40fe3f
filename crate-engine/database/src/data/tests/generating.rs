use super::*;
use std::collections::BTreeSet;

fn guilds() -> Store {
    store_of([
        table("guild", &[("id", U32), ("name", Type::String)]),
        table("member", &[("who", Type::Identity), ("guild_id", U32), ("level", U32)]),
        table("post", &[("id", U32), ("by", Type::option(Type::Identity)), ("sender", Type::Identity)]),
    ])
}

fn column(store: &Store, table: &str, position: usize) -> BTreeSet<crate::value::Value> {
    store.named(table).unwrap().scan().map(|row| row[position].clone()).collect()
}

#[test]
fn a_seed_fixes_the_rows() {
    let rows = |count, seed| {
        let mut store = guilds();
        generate(&mut store, "guild", count, seed).unwrap();
        lines(&store, "guild")
    };
    assert_eq!(rows(3, 1), [r#"1 "Ada""#, r#"2 "Ivo""#, r#"3 "Ada""#]);
    assert_eq!(rows(50, 1)[..3], rows(3, 1));
    assert_ne!(rows(50, 1), rows(50, 2));
}

#[test]
fn references_point_at_rows_that_exist() {
    let mut store = guilds();
    import("guild", "id,name\n500,a\n900,b").apply(&mut store).unwrap();
    generate(&mut store, "member", 5, 0).unwrap();
    generate(&mut store, "member", 35, 0).unwrap();
    assert_eq!(column(&store, "member", 1), column(&store, "guild", 0));
    assert_eq!(identities(&store).len(), 40);

    generate(&mut store, "post", 500, 0).unwrap();
    assert!(column(&store, "post", 2).is_subset(&column(&store, "member", 0)));
    assert!(identities(&store).len() > 40, "those within an `Option` count too");
}

#[test]
fn a_list_or_a_longer_name_refers_too() {
    let columns = [("id", U32), ("home_guild", U32), ("guilds", Type::array(U32))];
    let mut store = store_of([table("guild", &[("id", U32)]), table("hero", &columns)]);
    import("guild", "id\n500\n900").apply(&mut store).unwrap();
    generate(&mut store, "hero", 40, 0).unwrap();
    let listed: BTreeSet<_> = column(&store, "hero", 2).iter().flat_map(|list| list.items().to_vec()).collect();
    assert_eq!([&column(&store, "hero", 1), &listed], [&column(&store, "guild", 0); 2]);
}

#[test]
fn a_unique_column_takes_every_value_and_no_more() {
    let mut store = store_of([table("t", &[("code", Type::Int(IntType::I8))]), table("u", &[("phase", phase())])]);
    let full = |column, rows| Err(format!("column `{column}`: there are no more different values after {rows} rows"));
    assert_eq!(generate(&mut store, "t", 257, 0), full("code", 256));
    assert_eq!(generate(&mut store, "u", 3, 0), full("phase", 2));
    assert_eq!(generate(&mut store, "t", 256, 0), Ok(0));
}

#[test]
fn impossible_requests_are_refused() {
    let flags = TableSchema { name: "flag".into(), columns: vec![Column::new("on", Type::Bool)], ..Default::default() };
    let mut store = store_of([flags, TableSchema { is_event: true, ..table("ping", &[("id", U32)]) }]);
    let mut error = |table, rows| generate(&mut store, table, rows, 0).unwrap_err();
    assert_eq!(error("flag", 3), "there are no more different values after 2 rows");
    assert_eq!(error("flag", u64::MAX), "a database can hold at most 4000000 rows here");
    assert_eq!(error("ping", 1), "`ping` is an event table, which keeps no rows");
    assert_eq!(error("pong", 1), "there is no table `pong`; the tables are `flag`, `ping`");
}

#[test]
fn a_table_takes_as_many_rows_as_its_types_allow() {
    let byte = Type::Int(IntType::U8);
    let mut store = store_of([
        keyless("person", &[("name", Type::String)]),
        keyless("pair", &[("level", byte.clone()), ("on", Type::Bool)]),
        table("maybe", &[("level", Type::option(byte))]),
        table("nick", &[("name", Type::option(Type::String))]),
        keyless("tags", &[("on", Type::array(Type::Bool))]),
    ]);
    for (table, rows) in [("person", 13), ("person", 500), ("pair", 512), ("maybe", 257), ("nick", 50), ("tags", 99)] {
        generate(&mut store, table, rows, 0).unwrap();
    }
    assert_eq!(store.tables().map(Table::len).collect::<Vec<_>>(), [513, 512, 257, 50, 99]);
    assert_eq!(lines(&store, "person")[11..13].concat().matches(char::is_numeric).count(), 1, "plain names come first");
    for full in ["pair", "maybe"] {
        assert!(generate(&mut store, full, 1, 0).unwrap_err().ends_with("no more different values after 0 rows"));
    }
}
