// The npm package as a module's own tests use it, and as a command.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, manualExample, root } from "./files.ts";
import { NAME, Session, inProject, installed, project, runScript } from "./installed.ts";

const GAME = `use spacetimedb::{Identity, ReducerContext, SpacetimeType, Table};
#[spacetimedb::table(accessor = player, public)] pub struct Player { #[primary_key] #[auto_inc] id: u64, name: String }
#[derive(SpacetimeType)] pub enum Class { Rogue, Mage(u128) }
#[spacetimedb::table(accessor = hero)] pub struct Hero { owner: Identity, class: Class, gold: Option<i64>, luck: f32, marks: Vec<u8> }
#[spacetimedb::reducer] fn join(ctx: &ReducerContext, name: String) {
    assert!(!name.is_empty(), "a player needs a name");
    ctx.db.player().insert(Player { id: 0, name });
}
#[spacetimedb::reducer] fn enlist(ctx: &ReducerContext, class: Class, gold: Option<i64>, marks: Vec<u8>) {
    ctx.db.hero().insert(Hero { owner: ctx.sender(), class, gold, luck: f32::NEG_INFINITY, marks });
}`;

mkdirSync(join(project, "spacetimedb/src"), { recursive: true });
writeFileSync(join(project, "spacetimedb/src/lib.rs"), GAME);

test("the manual's test passes", () => {
  assert.equal(runScript(manualExample("testing.md", "js"), { unused: "" }, "true"), true);
});

test("values go in and come out exactly", async () => {
  const session = new Session();
  await session.load("game", project);
  await session.play({ publish: "game" });
  await session.call("enlist", [{ mage: 2n ** 127n + 1n }, -(2n ** 63n), new Uint8Array([1, 255])], { as: "ada" });
  await session.import("hero", [{ owner: await session.identity("bo"), class: "rogue", gold: null, luck: 0.5, marks: [] }]);
  assert.deepEqual(await session.rows("SELECT * FROM hero"), [
    { owner: await session.identity("ada"), class: { mage: 2n ** 127n + 1n }, gold: -(2n ** 63n), luck: -Infinity, marks: "0x01ff" },
    { owner: await session.identity("bo"), class: "rogue", gold: null, luck: 0.5, marks: "0x" },
  ]);
  await assert.rejects(session.rows("SELECT * FROM hero", { as: "ada" }), /Rejected/);
  await assert.rejects(session.call("enlist", ["bard", null, []]), /the arguments of `enlist`/);
});

test("a wrong expectation rejects, and the session goes on", async () => {
  const session = new Session();
  await session.load("game", project);
  await assert.rejects(session.play({ publish: "game", expect: "NoUpdateNeeded" }), /expected NoUpdateNeeded, got Created/);
  await assert.rejects(session.call("join", [""]), /a player needs a name/);
  await session.call("join", ["Ada"]);
  await assert.rejects(session.play({ sql: "SELECT * FROM player", expect_rows: [[1n, "Bo"]] }), /- \[1, "Bo"\]\n\+ \[1, "Ada"\]/);
});

test("a project in TypeScript loads with its own packages", async () => {
  const index = "import { schema, t, table } from 'spacetimedb/server'; export default schema({ note: table({}, { id: t.u64() }) });";
  const [folder, session] = [folderWith({ "package.json": "{}", "src/index.ts": index }), new Session()];
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  await session.load("notes", folder);
  await session.play({ publish: "notes", expect: "Created" });
  await session.import("note", [{ id: 2n ** 64n - 1n }]);
  assert.deepEqual(await session.rows("SELECT * FROM note"), [{ id: 2n ** 64n - 1n }]);
});

test("npx runs the command for this system, with its exit code", () => {
  const npx = (...args: string[]): [number | null, string] => {
    const { status, stdout, stderr } = spawnSync("npx", ["--no-install", NAME, ...args], { cwd: project, encoding: "utf8" });
    return [status, stdout + stderr];
  };
  assert.match(npx("check")[1], /has no command for/);
  const bin = join(installed, "bin", `${process.platform}-${process.arch}`);
  inProject("mkdir", "-p", bin);
  symlinkSync(process.env.REHEARSE ?? join(root, "target/debug/rehearse"), join(bin, "rehearse"));
  const [status, text] = npx("check", "--from", join(folderWith({ "src/lib.rs": GAME.replace("id: u64", "id: u32") })), "--quiet");
  assert.deepEqual([status, text.split(":")[0]], [1, "will fail"]);
});
