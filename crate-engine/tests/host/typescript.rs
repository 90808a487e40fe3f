//! TypeScript modules, on the real SDK from this repository's `node_modules`.

use rehearsal_engine::explain::{Explained, diagnose};
use rehearsal_engine::host::snapshot::Snapshot;
use rehearsal_engine::host::{Action, Outcome, Publish, Verdict};
use rehearsal_engine::program::Source;
use rehearsal_engine::scenario::Session;
use rehearsal_engine::testing::identity;
use serde_json::{Value, json};

const HEAD: &str = "import { schema, t, table, SenderError } from 'spacetimedb/server';\n";

fn publishing(session: &mut Session, files: &[(&str, &str)]) -> Action {
    let module = format!("v{}", session.timeline().len());
    session.define(&module, Source::from_iter(files.iter().copied()).into());
    Action::Publish(Publish { module, break_clients: true, ..Publish::default() })
}

fn deployed(text: &str) -> Session {
    let mut session = Session::new();
    let publish = publishing(&mut session, &[("index.ts", &format!("{HEAD}{text}"))]);
    session.expect(publish).unwrap();
    session
}

/// The body is on line 4.
fn running(body: &str) -> Session {
    deployed(&format!(
        "const db = schema({{}}); export default db; let calls = 0;\nexport const go = db.reducer((ctx) => {{\n{body}\n}});"
    ))
}

fn go(session: &mut Session) -> Outcome {
    session.play(Action::call("go", "[]")).outcome.clone()
}

#[test]
fn what_never_ends_is_refused_at_its_line() {
    for (body, words) in [
        ("for (;;) { try { for (;;) String(calls); } catch {} }", "The server never stops JavaScript"),
        ("const down = (): number => 1 + down(); down();", "recurses"),
        ("const all = []; for (;;) all.push(new Uint8Array(1 << 24));", "memory"),
        ("try { new Intl.Collator() } catch {}", "`Intl.Collator`"),
        ("'é'.localeCompare('e');", "`localeCompare`"),
    ] {
        let mut session = running(body);
        session.play(Action::WorkCap(100_000_000));
        let Outcome { result, errors, at, .. } = go(&mut session);
        assert!(
            result == Verdict::Unsupported && errors[0].contains(words) && at == ["index.ts:4"],
            "{body}: {errors:?} {at:?}"
        );
    }
}

#[test]
fn a_limit_of_rehearsals_own_cannot_be_caught() {
    let mut session = running(
        "const down = (n: number): number => n && 1 + down(n - 1); try { down(calls++ ? 3000 : 500); } catch {}",
    );
    assert_eq!([go(&mut session).result, go(&mut session).result], [Verdict::Committed, Verdict::Unsupported]);
}

#[test]
fn a_budget_that_is_set_is_kept() {
    let mut session = running("for (;;) {}");
    session.play(Action::Budget(100_000));
    let Outcome { result, fuel, .. } = go(&mut session);
    assert_eq!((result, fuel), (Verdict::BudgetExceeded, vec![("go".into(), 100_000)]));
}

#[test]
fn variables_outlast_an_exception_and_belong_to_their_snapshot() {
    let mut session = running("throw ++calls === 1 ? new Error('first') : new SenderError(`call ${calls}`);");
    assert_eq!(go(&mut session).logs, ["Panic: Uncaught Error: first"]);
    assert_eq!(go(&mut session.clone()).errors, ["call 2"]);
    assert_eq!(go(&mut session).errors, ["call 2"]);
}

#[test]
fn the_globals_are_the_servers() {
    let absent = "['setTimeout', 'fetch', 'process', 'queueMicrotask', 'performance', 'atob', 'entry'].filter((it) => it in globalThis)";
    let mut session = running(&format!(
        "console.log(`${{{absent}}}|${{new TextDecoder().decode(new Uint8Array([226, 130, 65]))}}`); Math.random;"
    ));
    let random =
        "Panic: Uncaught TypeError: Math.random is not available in SpacetimeDB modules. Use ctx.random instead.";
    assert_eq!(go(&mut session).logs, ["Info: |\u{fffd}A", random]);
}

#[test]
fn a_module_that_cannot_start_says_where() {
    for (second_line, result, words) in [
        ("const x: = 1;", Verdict::CompileError, "Unexpected token"),
        ("import './gone';", Verdict::CompileError, "Could not resolve './gone'"),
        ("import { gone } from './other'; gone();", Verdict::CompileError, "\"gone\" is not exported"),
        ("throw new RangeError('early');", Verdict::Rejected, "Uncaught RangeError: early"),
    ] {
        let (mut session, text) = (Session::new(), format!("{HEAD}{second_line}\nexport default schema({{}});"));
        let publish = publishing(&mut session, &[("index.ts", &text), ("other.ts", "export const here = 1;")]);
        let moment = session.play(publish);
        let (outcome, at) = (&moment.outcome, diagnose(&moment).remove(0).at);
        assert!(outcome.result == result && outcome.errors[0].contains(words), "{outcome:?}");
        assert_eq!(at.as_deref(), Some("index.ts:2"), "{second_line}");
    }
}

#[test]
fn commonjs_and_json_are_imported() {
    let text = "import old, { two } from 'old'; import { name } from './data.json';
        const db = schema({}); export default db;
        export const go = db.reducer(() => console.log(`${old.one} ${two()} ${name}`));";
    let mut session = Session::new();
    let files = [
        ("index.ts", &*format!("{HEAD}{text}")),
        ("data.json", r#"{ "name": "Ada" }"#),
        ("../node_modules/old/package.json", "{}"),
        ("../node_modules/old/index.js", "exports.one = 1; Object.assign(exports, require('./more'));"),
        (
            "../node_modules/old/more.js",
            "const { one } = require('.'); module.exports = { two: () => `${one + 1} ${process.env.NODE_ENV}` };",
        ),
    ];
    let publish = publishing(&mut session, &files);
    session.expect(publish).unwrap();
    assert_eq!(go(&mut session).logs, ["Info: 1 2 production Ada"]);
}

const SHOP: &str = "
const Size = t.enum('Size', ['Small', 'Large']);
const Place = t.object('Place', { shelfRow: t.u8(), bay: t.u8() });
const item = table({ public: true }, {
  id: t.u32().primaryKey().autoInc(),
  // Shown to buyers.
  label: t.string(),
  size: Size,
  place: t.option(Place),
});
const job = table({ scheduled: (): any => work }, { jobId: t.u64().primaryKey().autoInc(), at: t.scheduleAt(), tries: t.u8() });
const db = schema({ item, job });
export default db;
export const work = db.reducer({ row: job.rowType }, () => console.info('worked'));
export const add = db.reducer({ text: t.string() }, (ctx, { text }) => {
  ctx.db.item.insert({ id: 0, label: text, size: { tag: 'Large' }, place: { shelfRow: 2, bay: 3 } });
  ctx.db.job.insert({ jobId: 0n, at: { tag: 'Time', value: { __timestamp_micros_since_unix_epoch__: ctx.timestamp.microsSinceUnixEpoch + 60_000_000n } }, tries: 1 });
});
export const count = db.procedure(t.u64(), (ctx) => ctx.withTx((tx) => tx.db.item.count()));";

fn shop() -> Session {
    let mut session = deployed(SHOP);
    ["pen", "ink"].iter().for_each(|label| _ = session.call("ada", "add", [label]).unwrap());
    session
}

#[test]
fn each_refused_change_gets_a_way_through() {
    let deployed = shop();
    for (edits, title) in [
        (&[("  label: t.string(),\n  size: Size,", "  size: Size,\n  label: t.string(),")][..], "order"),
        (
            &[("Place),", "Place),\n  stock: t.u64(),"), ("id: 0,", "id: 0, stock: 1n,")],
            "Add `.default(0n)` to `stock`",
        ),
        (&[("  size: Size,\n", ""), (" size: { tag: 'Large' },", "")], "`size`"),
        (&[("label", "title")], "Keep the name `label`"),
        (&[("{ item, job }", "{ ware: item, job }"), (".item", ".ware")], "with `name: 'item'`"),
        (&[("['Small', 'Large']", "['Tiny', 'Small', 'Large']")], "order"),
        (&[("shelfRow: t.u8()", "shelfRow: t.u16()")], "Rebuild `item`"),
        (&[("id: t.u32()", "id: t.u16()")], "Rebuild `item`"),
        (&[("tries: t.u8()", "tries: t.f32()")], "Rebuild `job`"),
    ] {
        let (mut session, text) =
            (deployed.clone(), edits.iter().fold(SHOP.to_owned(), |text, (old, new)| text.replace(old, new)));
        let publish = publishing(&mut session, &[("index.ts", &format!("{HEAD}{text}"))]);
        let explained = Explained::from(&*session.dry_run(publish));
        let fix = explained.way_through().filter(|fix| fix.title.contains(title) && fix.result.passed());
        fix.unwrap_or_else(|| panic!("{edits:?}: {explained:#?}")).play_on(&mut session);
        session.call("ada", "add", ["cap"]).unwrap();
        assert_eq!(session.call("ada", "count", ()).unwrap().outcome.rows, [["3"]], "{edits:?}");
        assert_eq!(session.play(Action::Advance(std::time::Duration::from_secs(99))).outcome.logs, ["Info: worked"; 3]);
    }
}

#[test]
fn a_write_between_two_stages_is_kept_and_gets_a_new_id() {
    let mut session = shop();
    session.expect(Action::sql("DELETE FROM item WHERE id = 2")).unwrap();
    let publish =
        publishing(&mut session, &[("index.ts", &format!("{HEAD}{}", SHOP.replace("bay: t.u8()", "bay: t.u32()")))]);
    let explained = Explained::from(&*session.dry_run(publish));
    for (position, (step, module)) in explained.way_through().unwrap().to_apply().enumerate() {
        module.into_iter().for_each(|(name, source)| session.define(name, source.clone().into()));
        session.expect(step.clone()).unwrap();
        (position == 0).then(|| session.call("ada", "add", ["cap"]).unwrap());
    }
    let rows: Vec<Value> = session.rows("owner", "SELECT id, label, place FROM item").unwrap();
    assert_eq!(rows[0], json!({ "id": 1, "label": "pen", "place": { "shelf_row": 2, "bay": 3 } }));
    assert!(rows.len() == 2 && rows[1]["label"] == "cap" && rows[1]["id"].as_u64() > Some(2), "{rows:?}");
}

#[test]
fn a_rewrite_in_the_other_language_is_a_publish() {
    let mut session = Session::new();
    session.define("rust", "#[spacetimedb::table(accessor = note)] struct Note { id: u32, big_text: String }".into());
    session.expect(Action::publish("rust")).unwrap();
    session.import("note", json!([{ "id": 1, "big_text": "né" }])).unwrap();
    let text = format!(
        "{HEAD}const db = schema({{ note: table({{}}, {{ id: t.u32(), bigText: t.string() }}) }}); export default db;"
    );
    let narrower = publishing(&mut session, &[("index.ts", &text.replace("u32", "u8"))]);
    let refused = Explained::from(&*session.dry_run(narrower));
    assert!(refused.outcome.result == Verdict::AutoMigrateError && refused.way_through().unwrap().result.passed());
    let same = publishing(&mut session, &[("index.ts", &text)]);
    session.expect(same).unwrap();
    assert_eq!(session.rows::<Value>("owner", "SELECT * FROM note").unwrap(), [json!({ "id": 1, "big_text": "né" })]);
}

#[test]
fn the_bundle_of_a_snapshot_runs() {
    let text = format!(
        "{HEAD}const db = schema({{}}); export default db; export const go = db.reducer(() => console.info('ran'));"
    );
    let (mut session, client) = (Session::new(), identity("ada"));
    let snapshot =
        Snapshot { bundle: Some(text.as_bytes().into()), clients: vec![client.clone()], ..Snapshot::default() };
    session.expect(Action::Adopt(snapshot.into())).unwrap();
    assert_eq!(go(&mut session).logs, ["Info: ran"]);
    assert!(session.server().clients().eq([&client]));
}
