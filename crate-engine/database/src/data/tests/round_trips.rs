use super::*;
use crate::value::Value;

fn every_type() -> Vec<Type> {
    let shape = named(Type::sum, "Shape", &[("none", Type::unit()), ("dot", point()), ("tag", Type::String)]);
    let integers = [IntType::I8, IntType::U8, IntType::U64, IntType::I128, IntType::U256, IntType::I256].map(Type::Int);
    let special = [Type::Identity, Type::ConnectionId, Type::Uuid, Type::Timestamp, Type::TimeDuration];
    let others =
        [Type::Bool, Type::F32, Type::F64, Type::String, Type::schedule_at(), Type::option(U32), phase(), shape];
    let plain = integers.into_iter().chain(special).chain(others).chain([point(), Type::array(Type::String)]);
    plain.flat_map(|ty| [Type::option(ty.clone()), Type::array(ty.clone()), ty]).collect()
}

fn assert_reads_back(store: &Store) {
    let table = store.named("t").unwrap();
    let schema = table.schema();
    let mut files = [ExportFormat::Csv, ExportFormat::Json].map(|it| export(it, schema, table.scan())).to_vec();
    let sats = table.scan().map(|row| row_to_json(&row, &schema.columns) + "\n");
    files.extend(Some(sats.collect::<String>()).filter(|sats| !sats.starts_with("[0,")));
    for row in table.scan() {
        assert_eq!(row_from_json(&row_to_json(&row, &schema.columns), &schema.columns).as_ref(), Ok(&row));
        for (value, Column { ty, .. }) in row.iter().zip(&schema.columns) {
            assert_eq!(read_field(&field_text(value, ty), ty).as_ref(), Ok(value));
        }
    }
    for file in files {
        let mut copy = store_of([TableSchema::clone(schema)]);
        import("t", &file).apply(&mut copy).unwrap_or_else(|error| panic!("{error}\n{file}"));
        assert_eq!(lines(&copy, "t"), lines(store, "t"), "{file}");
    }
}

fn holding(ty: Type, values: impl IntoIterator<Item = Value>) -> Store {
    let mut store = store_of([table("t", &[("id", U32), ("it", ty)])]);
    for value in values {
        store.table_mut(0).unwrap().insert([Value::Int(0), value].into()).unwrap();
    }
    store
}

#[test]
fn every_type_is_read_back_from_each_format() {
    for ty in every_type() {
        let mut store = holding(ty, []);
        generate(&mut store, "t", 30, 1).unwrap();
        assert_reads_back(&store);

        let rows = lines(&store, "t");
        let printed = rows.iter().map(|row| row.replacen(' ', " | ", 1) + "\n").collect::<String>();
        let mut copy = store_of([TableSchema::clone(store.named("t").unwrap().schema())]);
        import("t", &format!("id | it\n---+---\n{printed}")).apply(&mut copy).unwrap();
        assert_eq!(lines(&copy, "t"), rows);

        let ty = &copy.named("t").unwrap().schema().columns[1].ty;
        for value in copy.named("t").unwrap().scan().map(|row| row[1].clone()) {
            assert_eq!(read_field(&value.cell(ty), ty), Ok(value), "a field reads what the page prints");
        }
    }
}

#[test]
fn awkward_values_are_read_back() {
    let texts = [
        "",
        " ",
        "a\"b,\nc\r\n",
        "=1+1",
        "'=1",
        "''@a",
        "'",
        "\t",
        "(none = ())",
        "null",
        "[1]",
        "\0",
        "NULL",
        "\\N",
        "\"a\"",
        " \"a\"",
        "{\"some\": \"a\"}",
    ];
    assert_reads_back(&holding(Type::String, texts.map(Value::string)));
    assert_reads_back(&holding(Type::option(Type::String), texts.map(|it| Value::option(Some(Value::string(it))))));
    assert_reads_back(&holding(
        Type::F64,
        [f64::NAN, f64::NEG_INFINITY, f64::MAX, 1.234, 1e-7, 0.1 + 0.7, 122.416_294_033_786_59, 2.0 / 3e-200]
            .map(Value::F64),
    ));
    for ty in [Type::Timestamp, Type::TimeDuration] {
        assert_reads_back(&holding(ty, [0, -1, 1, i64::MAX, i64::MIN, 1 << 60, -1 << 56].map(Value::Int)));
    }
}

#[test]
fn a_formula_stays_text() {
    let store = holding(Type::String, ["=SUM(A1)", "+1", "-1", " @x", "a=b"].map(Value::string));
    let table = store.named("t").unwrap();
    let file = export(ExportFormat::Csv, table.schema(), table.scan());
    assert_eq!(file, "id,it\n1,'=SUM(A1)\n2,'+1\n3,'-1\n4,' @x\n5,a=b\n");
}

#[test]
fn rows_that_could_pass_for_something_else_are_read_back() {
    let cases = [
        (vec![Type::String], vec![vec![""], vec![" "], vec!["(3 rows)"], vec!["a\nb"]]),
        (vec![Type::String, Type::option(Type::String)], vec![vec!["", ""], vec![" ", ""], vec!["a", "b\nc,d"]]),
        (vec![Type::option(U32), Type::array(U32)], vec![vec!["", ""], vec!["1", "[2]"]]),
    ];
    for (types, rows) in cases {
        let mut store = store_of([keyless("t", &["a", "b"].into_iter().zip(types.clone()).collect::<Vec<_>>())]);
        for row in rows {
            let row = row.iter().zip(&types).map(|(text, ty)| read_field(text, ty).unwrap()).collect();
            store.table_mut(0).unwrap().insert(row).unwrap();
        }
        assert_reads_back(&store);
    }
}

#[test]
fn a_stored_zero_is_read_back() {
    let mut store = holding(U32, []);
    store.table_mut(0).unwrap().insert_verbatim([Value::Int(0), Value::Int(7)].into()).unwrap();
    assert_reads_back(&store);
}

#[test]
fn arguments_are_read_as_cells_are() {
    let types = [("when", Type::Timestamp), ("phase", phase()), ("note", Type::option(Type::String)), ("x", Type::F32)];
    let parameters = types.map(|(name, ty)| Member::new(name, ty));
    let read = |fields: [&str; 4]| read_arguments(&fields.map(String::from), &parameters).map_err(|it| it.to_string());
    assert_eq!(
        read(["1970-01-02", "OnHold", "a\", 1", "-1.5"]).unwrap(),
        r#"[{"__timestamp_micros_since_unix_epoch__": 86400000000}, {"onHold": []}, {"some": "a\", 1"}, -1.5]"#
    );
    assert_eq!(read(["0", "idle", "", "1, 2"]).unwrap_err(), "in `x`, `1, 2` is not a number");
    assert_eq!(
        read(["0", "idle", "", "NaN"]).unwrap_err(),
        "in `x`, `NaN` cannot be sent, as JSON has only finite numbers"
    );
}
