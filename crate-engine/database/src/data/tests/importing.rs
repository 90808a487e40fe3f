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

/// The one cell of a CSV file, as it is stored or why it is not.
fn cell(ty: Type, text: &str) -> String {
    let store = store_of([table("t", &[("id", U32), ("it", ty)])]);
    let preview = import("t", &format!("id\tit\n1\t\"{}\"", text.replace('"', "\"\""))).preview(&store, 1);
    preview.map_or_else(|error| error.cause, |preview| preview.rows[0][1].clone())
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
    assert_eq!(after_one("1,5,0,b"), "line 5, column `id`: another row has 1 too, and the column is unique");
    assert_eq!(after_one("2,0"), "line 5: the row ends after 2 of its 4 cells");
    assert_eq!(after_one("2,0,0,b,c"), "line 5: cell 5 is under no column's name; is a separator not in quotes?");
    assert_eq!(after_one("2,0,0,\"b"), "line 5: a quote is opened and never closed");
    assert_eq!(after_one("2,,0,b"), "line 5, column `gold`: the cell is empty, and `f64` is not an `Option`");
    assert_eq!(refusal("id,name\n1,a"), "line 2, column `gold`: the file does not have it, and it has no default");
    assert_eq!(refusal("id,ID\n1,1"), "line 1, column `ID`: it is given twice");
    assert_eq!(
        refusal("1,a,0,0"),
        "no line names the columns of `player`, which are `id`, `name`, `gold`, `last_seen`"
    );
    assert_eq!(refusal(" \n"), "the file is empty");
    assert_eq!(refusal("[\n{\"id\": 1,}\n]"), "line 2: this is not JSON: key must be a string, at character 10");
    assert_eq!(refusal("[{\n\"name\": null}]"), "line 2, column `name`: it is null, and `String` is not an `Option`");
}

#[test]
fn options_settle_what_a_file_leaves_open() {
    let mut file = import("player", "Report\nname,gold,last_seen,mood\nAda,1,01/02/2024,glad\nBo,1,01/02/2024,sad");
    let error = |file: &Import| file.preview(&players(), 1).unwrap_err().to_string();
    assert!(error(&file).starts_with("line 2, column `mood`: `player` has only `id`, "));
    file.skip_columns.push("Mood".into());
    assert!(error(&file).starts_with("line 3, column `last_seen`: `01/02/2024` may begin with its day or its month"));
    file.dates = Some(DateOrder::DayFirst);
    let preview = file.preview(&players(), 1).unwrap();
    assert_eq!((preview.total, preview.rows.concat().join(" ")), (2, "1 \"Ada\" 1 2024-02-01T00:00:00+00:00".into()));
    assert_eq!(preview.notes, ["Left out before line 2: Report", "Filled in where the file has none: `id`"]);
}

#[test]
fn a_further_column_is_left_out_with_a_note() {
    let preview =
        import("player", "```\nid,name,mood,gold,last_seen\n1,a,glad,0,0\n```\n").preview(&players(), 1).unwrap();
    assert_eq!(preview.rows[0][..3], ["1", "\"a\"", "0"]);
    assert_eq!(preview.notes[1], "Left out, as the table has no such column: `mood`");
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
        (point(), r#"{"x": 1, "y": 2}"#, "`Point` has no field `y`"),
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
