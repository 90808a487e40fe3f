use super::*;

const PLAYERS: [&str; 2] =
    [r#"1 "Ada, Jr." 1234.5 2024-03-02T09:30:00+00:00"#, r#"7 "Zoë | 李" -0.25 2024-12-25T00:00:00+00:00"#];

fn players() -> Store {
    store_of([table(
        "player",
        &[("id", U32), ("name", Type::String), ("gold", Type::F64), ("last_seen", Type::Timestamp)],
    )])
}

fn refusal(text: &str) -> String {
    let mut store = players();
    let error = import("player", text).apply(&mut store).unwrap_err();
    assert_eq!(lines(&store, "player"), [""; 0]);
    error.to_string()
}

fn said(notes: &[Remark]) -> Vec<String> {
    notes.iter().map(Remark::to_string).collect()
}

/// The rows of a file and then its notes, or else its error, with a bar between each two.
fn outcome(table: TableSchema, text: &str) -> String {
    let mut store = store_of([table]);
    match import("t", text).apply(&mut store) {
        Ok(imported) => [lines(&store, "t"), said(&imported.notes)].concat().join(" | "),
        Err(error) => error.to_string(),
    }
}

fn people(text: &str) -> String {
    outcome(table("t", &[("id", U32), ("name", Type::String), ("age", U32)]), text)
}

fn sql_json(names: [&str; 2], rows: &str) -> String {
    let elements = names.map(|name| format!(r#"{{"name": {{"some": "{name}"}}}}"#)).join(", ");
    format!(r#"[{{"schema": {{"elements": [{elements}]}}, "rows": [{rows}]}}]"#)
}

/// The one cell of a CSV file, as it is stored or why it is not.
fn cell(ty: Type, text: &str) -> String {
    let store = store_of([table("t", &[("id", U32), ("it", ty)])]);
    let preview = import("t", &format!("id\tit\n1\t\"{}\"", text.replace('"', "\"\""))).preview(&store, 1);
    preview.map_or_else(|error| error.cause.to_string(), |preview| preview.rows[0][1].clone())
}

#[test]
fn every_way_to_save_a_table_gives_the_same_rows() {
    let files = [
        "id,name,gold,last_seen\n1,\"Ada, Jr.\",1234.5,2024-03-02T09:30:00Z\n7,Zoë | 李,-0.25,2024-12-25",
        "\u{feff}sep=;\r\nPlayers\r\n\r\nID;Name;Gold;Last Seen;\r\n1;Ada, Jr.;1.234,5;02.03.2024 09:30;\r\n;;;;\r\n7;Zoë | 李;-0,25;25.12.2024;\r\n",
        "lastSeen\tgold\tname\tid\r3/2/2024 9:30 AM\t1,234.50\tAda, Jr.\t1.0\r12/25/2024\t−0.25\tZoë | 李\t7\r",
        "id; name; gold; last_seen\n1; \"Ada, Jr.\"; 1 234.5; 2 Mar 2024 10:30:00 +0100\n7; Zoë | 李; -2.5e-1; December 25, 2024",
        r#"{"players": [{"id": 1, "name": "Ada, Jr.", "gold": 1234.5, "lastSeen": 1709371800000000},
            {"id": "7", "name": "Zoë | 李", "gold": -0.25, "last_seen": "2024-12-25 00:00:00 UTC"}]}"#,
        "{\"name\": \"Ada, Jr.\", \"gold\": 1234.5, \"last_seen\": [1709371800000000]}\n\n[7, \"Zoë | 李\", -0.25, \"2024/12/25\"]\n",
        r#"WARNING: This command is UNSTABLE and subject to breaking changes.

 id | name       | gold   | last_seen
----+------------+--------+---------------------------
 1  | "Ada, Jr." | 1234.5 | 2024-03-02T09:30:00+00:00
 7  | "Zoë | 李" | -0.25  | 2024-12-25T00:00:00+00:00
(2 rows)"#,
        r#"[{"schema": {"elements": [{"name": {"some": "name"}, "algebraic_type": {"String": []}}, {"name": {"some": "id"}},
            {"name": {"some": "gold"}}, {"name": {"some": "last_seen"}}]}, "total_duration_micros": 5,
            "rows": [["Ada, Jr.", 1, 1234.5, [1709371800000000]], ["Zoë | 李", 7, -0.25, [1735084800000000]]]}]"#,
    ];
    let formats = files.map(|file| {
        let mut store = players();
        let format = import("player", file).preview(&store, 0).unwrap().format;
        import("player", file).apply(&mut store).unwrap();
        assert_eq!(lines(&store, "player"), PLAYERS, "{file}");
        format
    });
    use Format::*;
    assert_eq!(formats, [Csv, Csv, Csv, Csv, Json, JsonLines, SqlTable, SqlJson]);
}

#[test]
fn a_bad_row_is_named_and_nothing_is_imported() {
    let after_one = |row: &str| refusal(&format!("id,gold,last_seen,name\r\n1,0,0,\"a\r\nb\"\r\n\r\n{row}\r\n9,0,0,z"));
    assert_eq!(after_one("2,lots,0,b"), "line 5, column `gold`: `lots` is not a number");
    assert_eq!(after_one("1,5,0,b"), "line 5, column `id`: `1` is in another row too, and the column is unique");
    assert_eq!(after_one("2,0"), "line 5: the row ends after 2 of its 4 cells");
    assert_eq!(after_one("2,0,0,b,c"), "line 5: cell 5 is under no column's name; is a separator not in quotes?");
    assert_eq!(after_one("2,0,0,\"b"), "line 5: a quote is opened and never closed");
    assert_eq!(after_one("2,,0,b"), "line 5, column `gold`: it is empty, and `f64` is not an `Option`");
    assert_eq!(refusal("id,name\n1,a"), "line 2, column `gold`: the file does not have it, and it has no default");
    assert_eq!(refusal("id,ID\n1,1"), "line 1: `ID` names a column for the second time");
    assert_eq!(
        refusal("1,a,0,0"),
        "no line names the columns of `player`, which are `id`, `name`, `gold`, `last_seen`"
    );
    assert_eq!(refusal(" \n"), "the file is empty");
    assert_eq!(
        refusal("[\n{\"id\": 1,}\n]"),
        "line 2: this is not JSON: a comma comes after the last item, at character 10"
    );
    assert_eq!(refusal("[{id: 1}]"), "line 1: this is not JSON: key must be a string, at character 3");
    for number in ["NaN", "Infinity", "-Infinity"] {
        assert!(refusal(&format!("[\n{{\"gold\": {number}}}]")).contains("NaN and Infinity need quotes"), "{number}");
    }
    assert_eq!(
        refusal("[{\n\"name\": null}]"),
        "line 2, row 1, column `name`: it is null, and `String` is not an `Option`"
    );
}

#[test]
fn options_settle_what_a_file_leaves_open() {
    let mut file = import("player", "Report\nname,gold,last_seen,mood\nAda,1,01/02/2024,glad\nBo,1,01/02/2024,sad");
    let error = |file: &Import| file.preview(&players(), 1).unwrap_err().to_string();
    assert!(error(&file).starts_with("line 2: `mood` is not a column of `player`, which has `id`, "));
    file.skip_columns.push("Mood".into());
    assert!(error(&file).starts_with("line 3, column `last_seen`: `01/02/2024` may begin with its day or its month"));
    file.dates = Some(DateOrder::DayFirst);
    let preview = file.preview(&players(), 1).unwrap();
    assert_eq!((preview.total, preview.rows.concat().join(" ")), (2, "1 \"Ada\" 1 2024-02-01T00:00:00+00:00".into()));
    assert_eq!(said(&preview.notes), ["Left out before line 2: `Report`", "Filled in where the file has none: `id`"]);
}

#[test]
fn a_further_column_is_left_out_with_a_note() {
    let preview =
        import("player", "```\nid,name,mood,gold,last_seen\n1,a,glad,0,0\n```\n").preview(&players(), 1).unwrap();
    assert_eq!(preview.rows[0][..3], ["1", "\"a\"", "0"]);
    assert_eq!(said(&preview.notes)[1], "Left out, as the table has no such column: `mood`");
}

#[test]
fn numbering_goes_on_after_the_imported_ids() {
    let mut store = store_of([table("t", &[("id", U32), ("n", U32)])]);
    import("t", "id,n\n41,1\n5,2").apply(&mut store).unwrap();
    import("t", "id,n\n,3").apply(&mut store).unwrap();
    assert_eq!(lines(&store, "t"), ["41 1", "5 2", "42 3"]);
}

#[test]
fn what_could_be_misread_is_refused() {
    let cases = [
        (U32, "1.234", "may have decimals or a thousands separator"),
        (Type::F64, "1,234", "may have decimals or a thousands separator"),
        (U32, "1.5", "is not a whole number"),
        (U32, "12 34", "is not a number"),
        (U32, "-1", "does not fit in `u32`"),
        (U32, "1.23457E+8", "may have lost digits"),
        (Type::F32, "1e39", "is too large"),
        (Type::Timestamp, "1709371800", "may count days, seconds or milliseconds"),
        (Type::Timestamp, "01/02/24", "is not a date"),
        (Type::Timestamp, "2024-03-02 09:30 PST", "is not a date"),
        (Type::TimeDuration, "90", "with a unit"),
        (Type::Identity, "0xc200", "64 hex digits"),
        (Type::ConnectionId, "+0123456789abcdef0123456789abcde", "32 hex digits"),
        (Type::array(U32), "123", "runs items together"),
        (phase(), "busy", "is not one of `idle`, `onHold`"),
        (point(), r#"{"x": 1, "y": 2}"#, "`y` is not a field of `Point`"),
    ];
    for (ty, text, cause) in cases {
        let said = cell(ty, text);
        assert!(said.contains(cause), "{text}: {said}");
    }
}

#[test]
fn cells_are_read_as_people_and_the_server_write_them() {
    assert_eq!(cell(U32, "1,234"), "1234");
    assert_eq!(cell(Type::Bool, "YES"), "true");
    assert_eq!(cell(phase(), "ON_HOLD"), "(onHold = ())");
    assert_eq!(cell(Type::option(U32), "NULL"), "(none = ())");
    assert_eq!(cell(Type::option(Type::String), "NULL"), "(some = \"NULL\")");
    assert_eq!(cell(Type::TimeDuration, "1m 30s"), "+90.000000");
    assert_eq!(cell(point(), r#"{"X": "1.5"}"#), "(x = 1.5, label = (none = ()))");
    assert_eq!(
        cell(Type::schedule_at(), "(Interval = (__time_duration_micros__ = -0.000001))"),
        "(Interval = -0.000001)"
    );
}

#[test]
fn a_dump_holds_the_rows_that_it_counts() {
    let dump = |footer: &str| people(&format!(" id | name | age\n----+------+----\n 1  | \"a\"  | 2\n{footer}"));
    assert_eq!(dump("(1 row)\nTime: 1ms"), r#"1 "a" 2"#);
    assert!(dump("(900 rows)").starts_with("line 4: the file counts 900 rows and holds 1;"));
    assert!(dump("(0 rows)").starts_with("line 4: the file counts 0 rows and holds 1;"));
    assert!(people("id|name|age\n1|a|2\n(2 rows)").starts_with("line 3: the file counts 2 rows and holds 1;"));
    assert!(
        people(r#"{"count": 3, "rows": [[1, "a", 2]]}"#).starts_with("line 1: the file counts 3 rows and holds 1;")
    );
}

#[test]
fn a_dump_keeps_its_zeros_and_other_files_have_them_numbered() {
    let numbers = |text: &str| outcome(table("t", &[("id", U32), ("n", U32)]), text);
    assert_eq!(numbers("id | n\n---+--\n0 | 7\n1 | 8"), "0 7 | 1 8");
    assert_eq!(numbers(&sql_json(["id", "n"], "[0, 7], [1, 8]")), "0 7 | 1 8");
    assert_eq!(numbers("id,n\n,7\n0,8\nNULL,6\n1,9\n2,5"), "3 7 | 4 8 | 5 6 | 1 9 | 2 5");
    assert_eq!(numbers(r#"[{"id": null, "n": 7}, {"id": 1, "n": 8}]"#), "2 7 | 1 8");
}

#[test]
fn only_in_the_servers_json_is_a_null_float_nan() {
    let floats = |ty: Type, text: &str| outcome(table("t", &[("id", U32), ("x", ty)]), text);
    let cases = [
        (Type::F64, "null", "NaN"),
        (Type::option(Type::F32), "[0, null]", "(some = NaN)"),
        (Type::array(point()), "[[null, [1, []]]]", "[(x = NaN, label = (none = ()))]"),
    ];
    for (ty, json, cell) in cases {
        let said = floats(ty, &sql_json(["id", "x"], &format!("[1, {json}]")));
        assert!(said.starts_with(&format!("1 {cell} | Read as NaN where the file has `null`")), "{said}");
    }
    assert!(floats(Type::F64, r#"[{"id": 1, "x": null}]"#).ends_with("it is null, and `f64` is not an `Option`"));
}

#[test]
fn a_number_is_read_by_what_the_others_show() {
    let floats =
        |cells: &str| outcome(keyless("t", &[("x", Type::F64)]), &format!("x;\n{}", cells.replace(' ', ";\n")));
    assert_eq!(floats("1.234,5 2.125"), "1234.5 | 2125");
    assert_eq!(floats("1,5 2,125"), "1.5 | 2.125");
    assert_eq!(floats("1,5 2.5 2.125"), "1.5 | 2.5 | 2.125");
    for cells in ["1,5 2.125", "2.125 1,5", "1.5 2,125"] {
        assert!(floats(cells).contains("125` may have decimals or a thousands separator"), "{cells}");
    }
}

#[test]
fn stray_quotes_never_join_rows() {
    let rows = |rows: &str| people(&format!("id,name,age\n{rows}"));
    assert_eq!(rows("1,\"Ada,5\n2,Bo,6\n3,\"Cy,7"), "line 2: a quote is opened and never closed");
    assert!(rows("1,\"Ada,5\n2,Bo,6\n3,Cy\",7").starts_with("line 2: a quote that is opened here joins lines"));
    assert_eq!(rows("1,\"Ada,\nJr.\",5"), "1 \"Ada,\nJr.\" 5");
    assert_eq!(rows("1,\"Big\" Jim,5\n2,6\" nail,7"), r#"1 ""Big" Jim" 5 | 2 "6" nail" 7"#);
    assert_eq!(rows("1, \"Smith, J\" , 20"), r#"1 "Smith, J" 20"#);
}

#[test]
fn words_for_nothing_and_empty_lines_get_a_note() {
    let optional = || keyless("t", &[("n", Type::option(U32)), ("city", Type::option(Type::String))]);
    assert_eq!(
        outcome(optional(), "n,city\n1,NULL\n\\N,\\N"),
        "(some = 1) (none = ()) | (none = ()) (none = ()) | \
         Read as `None` where the file has `NULL` or `\\N` without quotes: `city`"
    );
    assert_eq!(
        outcome(optional(), "n,city\n1,N/A\n,\n"),
        "(some = 1) (some = \"N/A\") | Lines of empty cells are left out, unless one is written as \"\": 1 left out | \
         Kept as text where the file has a word such as `NULL` or `N/A`: `city`"
    );
}

#[test]
fn rows_are_found_under_a_title_or_inside_an_object() {
    let row = r#"{"id": 1, "name": "a", "age": 2}"#;
    let files = [
        "[Export] people\nid,name,age\n1,a,2".into(),
        "[2024]\n{draft}\n[id],[name],[age]\n1,a,2".into(),
        format!("[2024-03-15 10:00] people\n[{row}]"),
        format!(r#"{{"count": 1, "players": [{row}]}}"#),
        format!(
            r#"{{"name": "export", "tags": ["x"], "errors": [], "data": {{"guilds": [{{"id": 1}}], "all": [{row}]}}}}"#
        ),
        r#"{"id": 1, "name": "a", "age": 2, "friends": [{"id": 5}]}"#.into(),
    ];
    for file in files {
        assert_eq!(people(&file).split(" | ").next(), Some(r#"1 "a" 2"#), "{file}");
    }
    assert!(people(&format!(r#"{{"old": [{row}], "new": [{row}]}}"#)).starts_with("more than one array"));
    assert!(people(&format!("[1, \"a\" 2]\n{row}")).starts_with("line 1: this is not JSON"));
}

#[test]
fn a_bad_row_in_one_line_of_json_is_named() {
    assert_eq!(people(r#"[[1, "a", 2], [2, "b", "x"]]"#), "line 1, row 2, column `age`: `x` is not a whole number");
    assert_eq!(people(r#"[[1, "a", 2], [2]]"#), "line 1, row 2: the row ends after 1 of its 3 cells");
    assert!(people(r#"[[1, "a", 2], [1, "b", 2]]"#).starts_with("line 1, row 2, column `id`: `1` is in another row"));
}

#[test]
fn an_error_or_a_note_can_be_told_without_the_files_text() {
    let types = [U32, Type::F64, Type::Bool, Type::Timestamp, Type::Identity, phase(), point(), Type::array(U32)];
    let cells = [r#""hush""#, r#"["hush"]"#, r#"{"hush": 1}"#, r#"{"x": "hush"}"#, r#""[\"hush\"]""#];
    let files = cells.map(|cell| format!("[[1, {cell}]]"));
    for ty in types {
        let store = store_of([table("t", &[("id", U32), ("it", ty)])]);
        for file in files.iter().map(String::as_str).chain([r#"{"hush": {"hush": 1}}"#, "id,hush\n1,2"]) {
            let error = import("t", file).preview(&store, 0).unwrap_err();
            assert!(!error.without_quotation().to_string().contains("hush"), "{error}");
        }
    }
    let error = import("player", "id,name,gold,last_seen\n1,a,hush,0").preview(&players(), 0).unwrap_err();
    assert_eq!(error.without_quotation().to_string(), "line 2, column `gold`: `…` is not a number");
    let imported = import("player", "hush\nid,name,gold,last_seen\n1,a,0,0").apply(&mut players()).unwrap();
    assert_eq!(imported.notes[0].without_quotation().to_string(), "Left out before line 2: `…`");
}
