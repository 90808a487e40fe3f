//! Projects in TypeScript, with the real SDK and the real `tsc` from this repository's `node_modules`.

use crate::{Project, Ran};

const PACKAGES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../node_modules");
const CONFIGURATION: &str = r#"{ "include": ["src"], "compilerOptions": {
    "strict": true, "noUnusedLocals": true, "skipLibCheck": true, "target": "ESNext", "module": "ESNext", "moduleResolution": "bundler", "types": [] } }"#;

const SCHEMA: &str = "import { schema, t, table } from 'spacetimedb/server';

const Class = t.enum('Class', { Mage: t.u8(), Rogue: t.unit() });

const player = table(
  { public: true },
  {
    id: t.u64().primaryKey().autoInc(),
    class: Class,
    hitPoints: t.u8(), // Never more than 100.
  },
);

const spacetimedb = schema({ player });
export default spacetimedb;
";

const INDEX: &str = "import { t } from 'spacetimedb/server';
import spacetimedb from './schema.js';

export default spacetimedb;

export const join = spacetimedb.reducer({ hitPoints: t.u8() }, (ctx, { hitPoints }) => {
  ctx.db.player.insert({ id: 0n, class: { tag: 'Mage', value: 1 }, hitPoints });
});

export const first = spacetimedb.view({ name: 'first', public: true }, t.array(t.row('FirstRow', { id: t.u64() })), (ctx) =>
  [...ctx.db.player.iter()].map(({ id }) => ({ id })),
);
";

/// It is committed, and has its packages beside it as they are after `npm install`.
fn project() -> Project {
    let manifest = r#"{ "type": "module", "dependencies": { "spacetimedb": "^2.0.0" } }"#;
    let project = Project::with(&[
        ("package.json", manifest),
        ("tsconfig.json", CONFIGURATION),
        ("src/schema.ts", SCHEMA),
        ("src/index.ts", INDEX),
        ("player.csv", "id,class,hit_points\n1,rogue,30\n5,rogue,100\n"),
    ]);
    project.commit();
    std::os::unix::fs::symlink(PACKAGES, project.0.path().join("node_modules")).unwrap();
    project
}

const CHECK: &str = "check --from HEAD --data player.csv --break-clients";

#[test]
fn a_new_column_gets_its_default_in_the_file_that_declares_it() {
    let project = project();
    project.write("src/schema.ts", &SCHEMA.replace("100.\n", "100.\n    seen: t.timestamp(),\n"));
    project.rehearse(&format!("{CHECK} --fix")).is(0, "applied: Add `.default(new Timestamp(0n))` to `seen`");
    project.run("git", "diff").is(0, "+import { Timestamp } from 'spacetimedb';");
}

#[test]
fn each_stage_of_a_plan_applies_and_passes_tsc() {
    let project = project();
    let wanted =
        SCHEMA.replace("hitPoints: t.u8()", "hitPoints: t.u32()").replace("{ Mage", "{ Bard: t.string(), Mage");
    project.write("src/schema.ts", &wanted);
    project
        .rehearse(&format!("{CHECK} --plan plan"))
        .is(1, "2 rows of `player` before, and 2 of `player` after")
        .is(1, "src/schema.ts:");
    project.rehearse("test plan/plan.toml").is(0, "1 passed");
    project.run("git", "apply plan/stage-1.patch").is(0, "");
    project.run("node_modules/.bin/tsc", "--noEmit").is(0, "");
    (2..=4).for_each(|stage| _ = project.run("git", &format!("apply plan/stage-{stage}.patch")).is(0, ""));
    assert_eq!(project.run("cat", "src/schema.ts src/index.ts").stdout, wanted + INDEX);
}

#[test]
fn a_type_error_fails_the_publish_where_tsc_is_run() {
    let project = project();
    project.write("src/index.ts", &format!("{INDEX}const level: number = 'one';\nconsole.info(level);\n"));
    Ran::of(project.command(CHECK).env_remove("REHEARSAL_BUILD")).is(1, "TS2322").is(1, "src/index.ts:13");
}

#[test]
fn a_missing_package_is_named() {
    let project = project();
    project.write("src/index.ts", &format!("import '@acme/rules/all';\n{INDEX}"));
    project.rehearse(CHECK).is(3, "the package `@acme/rules` is not installed");
}

#[test]
fn a_bundle_is_placed_by_its_source_map() {
    let project = project();
    project.write("src/index.ts", &INDEX.replace("({ id }))", "({ id: 1n / (id - 1n) }))"));
    let options = "--bundle --format=esm --sourcemap=inline --external:spacetime:* --outfile=dist/bundle.js";
    project.run("node_modules/.bin/esbuild", &format!("src/index.ts {options}")).is(0, "");
    project
        .rehearse(&format!("{CHECK} --to dist/bundle.js --show-rows"))
        .is(1, "RangeError: Division by zero")
        .is(1, "index.ts:11");
}
