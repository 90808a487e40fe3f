use super::*;
use crate::schema::Lifecycle;

/// Bytes from a text in which `"x"` is a string, `[n]` a length or a `u32`, `<n>` a `u16`, and a number one byte.
fn bytes(text: &str) -> Vec<u8> {
    let token = |token: &str| {
        let inner = token.trim_matches(['"', '[', ']', '<', '>']);
        match token.as_bytes()[0] {
            b'"' => [&(inner.len() as u32).to_le_bytes(), inner.as_bytes()].concat(),
            b'[' => inner.parse::<u32>().unwrap().to_le_bytes().into(),
            b'<' => inner.parse::<u16>().unwrap().to_le_bytes().into(),
            _ => vec![inner.parse().unwrap()],
        }
    };
    text.split_whitespace().flat_map(token).collect()
}

const TYPESPACE: &str = r#"[1] 2 [1] 0 "id" 11"#;

fn version_10(primary_key: &str, defaults: &str) -> Result<Described, Undescribed> {
    let tables = format!(r#"[1] "myTable" [0] {primary_key} [0] [0] [0] 1 0 {defaults} 0"#);
    Described::read(&bytes(&format!(r#"2 [3] 0 {TYPESPACE} 1 [1] [0] "Row" [0] 1 2 {tables}"#)))
}

fn refusal(described: Result<Described, Undescribed>) -> String {
    described.unwrap().declarations.validate().unwrap_err().errors[0].problem.to_string()
}

#[test]
fn version_10_gets_canonical_names() {
    let schema = version_10("[0]", "[0]").unwrap().declarations.validate().unwrap();
    assert_eq!((&*schema.tables[0].name, &*schema.tables[0].accessor), ("my_table", "myTable"));
}

#[test]
fn version_8_gets_the_index_and_the_sequence_that_its_constraint_implies() {
    let table = r#""myTable" [1] "id" 11 [0] [1] "ct_myTable_id" 15 [1] <0> [0] "user" "public" 1 [0]"#;
    let text = format!(r#"0 {TYPESPACE} [1] {table} [1] "__init__" [0] [1] 0 "Row" [0]"#);
    let schema = Described::read(&bytes(&text)).unwrap().declarations.validate().unwrap();
    let table = schema.table("myTable").unwrap();
    let names = [&table.indexes[0].name, &table.constraints[0].name, &table.sequences[0].name];
    assert_eq!(names.map(|name| &**name), ["idx_myTable_id_unique", "ct_myTable_id", "seq_myTable_id"]);
    assert_eq!((table.primary_key, schema.reducers[0].lifecycle), (Some(0), Some(Lifecycle::Init)));
}

#[test]
fn flaws_are_told_in_the_servers_words() {
    assert_eq!(refusal(version_10("[2] <0> <0>", "[0]")), "table `myTable` has multiple primary key annotations");
    assert_eq!(
        refusal(version_10("[0]", "[1] <0> [1] 7")),
        "Failed to deserialize default value for table myTable column 0: data too short for u32: Expected 4, given 1"
    );
    let error = Described::read(&[3]).unwrap_err();
    assert_eq!(error.to_string(), "error decoding module description: unknown tag 0x3 for sum type RawModuleDef");
}

#[test]
fn types_that_double_at_each_level_are_refused_at_once() {
    let level = |next| format!(r#"2 [2] 0 "a" 0 [{next}] 0 "b" 0 [{next}] "#);
    let types: String = (1..40).map(level).collect();
    let names: String = (0..40).map(|number| format!(r#"[0] "T{number}" [{number}] 1 "#)).collect();
    let read = Described::read(&bytes(&format!("2 [2] 0 [40] {types} 2 [0] 1 [40] {names}")));
    assert!(matches!(read, Err(Undescribed::Unsupported(_))));
}
