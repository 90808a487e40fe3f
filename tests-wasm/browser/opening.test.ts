import assert from "node:assert/strict";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { complains, drop, folderWith, open, shows } from "./files.ts";
import { narrow, pageTest } from "./harness.ts";

function project(columns: string): Record<string, string> {
  return {
    "game/client/Cargo.toml": '[dependencies]\nspacetimedb-sdk = "2"',
    "game/client/src/lib.rs": "// the client",
    "game/server/Cargo.toml": '[dependencies]\nspacetimedb = "2"',
    "game/server/src/lib.rs": "mod tables;",
    "game/server/src/tables.rs": `#[spacetimedb::table(accessor = item)]\r\npub struct Item { ${columns} }`,
  };
}

function zipped(files: Record<string, string>): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));
}

pageTest("a folder is opened as the deployed version, and a zip as the next", async (app) => {
  await app.click("Open");
  await app.page.getByLabel("Choose a folder").setInputFiles(join(folderWith(project("id: u32")), "game"));
  await app.click(/^The deployed one/);
  await app.sees("Created");

  await open(app, "next.zip", zipped(project("id: u32, price: u32")));
  await app.click(/^The next one/);
  await app.publish();
  assert.match(await app.serverMessage(), /price/);
});

pageTest("a zip's paths are read as any archiver writes them", async (app) => {
  for (const [position, path] of ["./src/lib.rs", "src\\lib.rs", ".\\src\\lib.rs"].entries()) {
    await open(app, "module.zip", zipped({ "./": "", [path]: `// number ${String(position)}` }));
    await app.click(/^The next one/);
    await shows(app, `// number ${String(position)}`);
  }
});

pageTest("a dropped folder with several modules asks which", async (app) => {
  await drop(app, folderWith({ "one/src/lib.rs": "// one", "two/src/lib.rs": "// two", "target/CACHEDIR.TAG": "", "target/lib.rs": "" }));
  await app.button(/\/one$/).waitFor();
  assert.equal(await app.button(/target/).count(), 0);
  await app.click(/\/two$/);
  await app.click(/^The next one/);
  await shows(app, "// two");
});

pageTest("a file that cannot be opened says why, and the work stays", async (app) => {
  await app.paste("// mine");
  const bomb = zipSync({ "src/lib.rs": new Uint8Array(129 << 20) }, { level: 1 });
  const files: [string, string | Uint8Array, string][] = [
    ["cut.zip", zipped(project("")).slice(0, 100), "cut.zip is damaged"],
    ["notes.zip", zipped({ "a.txt": "", "b.txt": "" }), "has no module"],
    ["bomb.zip", bomb, "more than 128 MiB"],
    ["lib.rs", new Uint8Array([0xff, 0xfe, 0x41, 0]), "is not UTF-8"],
    ["newer.toml", "format = 99", "needs a newer Rehearsal"],
    ["typo.toml", "steps = [\n{ pubish = 'v1' }]", "typo.toml: line 2"],
    ["photo.png", "", "photo.png is not a module"],
  ];
  for (const [name, content, words] of files) {
    await open(app, name, content);
    await complains(app, words);
    await app.page.keyboard.press("Escape");
  }
  await shows(app, "// mine");
});

pageTest("the dialogs are accessible on a phone", async (app) => {
  await app.paste("// mine");
  for (const [name, control] of [["Open", "Saved in this browser"], ["Share", "Download the scenario"]] as const) {
    await app.click(name);
    await app.page.getByText(control).waitFor();
    await app.assertAccessible();
    await app.page.keyboard.press("Escape");
    await app.button(name).and(app.page.locator(":focus")).waitFor();
  }
}, narrow);
