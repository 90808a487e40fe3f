use super::*;
use crate::value::Value;

fn replace(store: &mut Store, old: &str, new: &str) -> Result<usize, String> {
    Edit { table: "t".into(), delete: vec![old.into()], insert: vec![new.into()] }
        .apply(store)
        .map_err(|it| it.to_string())
}

#[test]
fn an_edited_row_keeps_its_place() {
    let columns = [("id", U32), ("x", Type::F64)];
    for schema in [table("t", &columns), keyless("t", &columns)] {
        let mut store = store_of([schema]);
        // The NaN that x86 computes has its sign bit set.
        for (id, x) in [(0, 1.5), (2, -f64::NAN), (3, 0.0)] {
            store.table_mut(0).unwrap().insert_verbatim([Value::Int(id), Value::F64(x)].into()).unwrap();
        }
        replace(&mut store, "[0, 1.5]", "[0, 2.5]").unwrap();
        replace(&mut store, r#"[2, "NaN"]"#, r#"[9, "NaN"]"#).unwrap();
        assert_eq!(lines(&store, "t"), ["0 2.5", "9 NaN", "3 0"]);
        assert_eq!(replace(&mut store, "[2, 0]", "[4, 0]").unwrap_err(), "`[2, 0]` is not a row of `t`");
        replace(&mut store, "[0, 2.5]", "[3, 0]").unwrap();
        assert_eq!(lines(&store, "t"), ["9 NaN", "3 0"], "a table is a set");
    }
}

#[test]
fn an_edit_keeps_a_key_unique() {
    let mut store = store_of([table("t", &[("id", U32), ("n", U32)])]);
    import("t", "id,n\n1,7\n2,8").apply(&mut store).unwrap();
    let refusal = replace(&mut store, "[1, 7]", "[2, 7]").unwrap_err();
    assert_eq!(refusal, "column `id`: `2` is in another row too, and the column is unique");
    assert_eq!(lines(&store, "t"), ["1 7", "2 8"]);
}
