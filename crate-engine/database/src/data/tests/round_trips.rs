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
    let mut files =
        [ExportFormat::Csv, ExportFormat::Json].map(|it| export(it, &schema.columns, table.scan())).to_vec();
    let sats =
        table.scan().map(|row| format!("[{}, {}]\n", row[0].to_json(&U32), row[1].to_json(&schema.columns[1].ty)));
    files.extend(Some(sats.collect::<String>()).filter(|sats| !sats.contains("null")));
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
    }
}

#[test]
fn awkward_values_are_read_back() {
    let texts = ["", " ", "a\"b,\nc\r\n", "=1+1", "'=1", "''@a", "'", "\t", "(none = ())", "null", "[1]", "\0"];
    assert_reads_back(&holding(Type::String, texts.map(Value::string)));
    assert_reads_back(&holding(Type::option(Type::String), texts.map(|it| Value::option(Some(Value::string(it))))));
    assert_reads_back(&holding(Type::F64, [f64::NAN, f64::NEG_INFINITY, f64::MAX, 1.234, 1e-7].map(Value::F64)));
    for ty in [Type::Timestamp, Type::TimeDuration] {
        assert_reads_back(&holding(ty, [0, -1, 1, i64::MAX, i64::MIN, 1 << 60, -1 << 56].map(Value::Int)));
    }
}

#[test]
fn a_formula_stays_text() {
    let store = holding(Type::String, ["=SUM(A1)", "+1", "-1", " @x", "a=b"].map(Value::string));
    let table = store.named("t").unwrap();
    let file = export(ExportFormat::Csv, &table.schema().columns, table.scan());
    assert_eq!(file, "id,it\n1,'=SUM(A1)\n2,'+1\n3,'-1\n4,' @x\n5,a=b\n");
}
