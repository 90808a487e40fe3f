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

#[test]
fn a_typed_cell_is_checked_before_it_becomes_an_edit() {
    let mut store = store_of([table("t", &[("id", U32), ("x", Type::F64), ("phase", phase())])]);
    import("t", "id,x,phase\n1,NaN,idle\n2,0,idle").apply(&mut store).unwrap();
    let row = row_to_json(&store.table(0).unwrap().scan().next().unwrap(), &store.table(0).unwrap().schema().columns);
    let typed = |column, text| Edit::of_cell(&store, "t", &row, column, text).map_err(|it| it.to_string());
    assert_eq!(typed(2, "IDLE"), Ok(None));
    assert_eq!(typed(1, "lots").unwrap_err(), "column `x`: `lots` is not a number");
    assert_eq!(typed(0, "2").unwrap_err(), "column `id`: `2` is in another row too, and the column is unique");
    typed(2, "OnHold").unwrap().unwrap().apply(&mut store).unwrap();
    assert_eq!(lines(&store, "t"), ["1 NaN (onHold = ())", "2 0 (idle = ())"]);
}
