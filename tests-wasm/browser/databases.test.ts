// A running database in the page, over replies that were recorded from the real host.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { after } from "node:test";
import { zipSync } from "fflate";
import { parse } from "smol-toml";
import { complains, downloaded, link, open, root, unpacked } from "./files.ts";
import { narrow, pageTest } from "./harness.ts";
import type { Playground } from "./playground.ts";

type Request = string | { socket?: string };
const replies = JSON.parse(readFileSync(join(root, "crate-engine/tests/command_line/pull/replies.json"), "utf8")) as {
  pulls: Record<string, [Request, number[]][]>;
  parts: string[];
};
const { modules } = parse(readFileSync(join(root, "conformance/pulls/shop.toml"), "utf8")) as { modules: Record<string, string> };
const [TOKEN, SECRET] = ["token-of-the-owner", "1000003"];
const parts = (numbers: number[] = []): Buffer[] => numbers.map((number) => Buffer.from(replies.parts[number] ?? "", "base64"));

const routes = createServer((request, response) => {
  response.setHeaders(new Map([["access-control-allow-origin", "*"], ["access-control-allow-headers", "authorization"]]));
  if (request.method === "OPTIONS") response.end();
  else if (request.headers.authorization !== `Bearer ${TOKEN}`) response.writeHead(401).end(request.headers.authorization);
  else if (request.url === "/v1/identity/websocket-token") response.end('{"token":"ticket"}');
  else response.end(parts(replies.pulls.busy?.find(([request]) => request === "schema")?.[1])[0]);
});
await once(routes.listen(0, "127.0.0.1"), "listening");
after(() => routes.close());

/** Fills in the dialog, and gives the URL of each socket that the page opens. */
async function connect(app: Playground, pull: string, token = TOKEN): Promise<string[]> {
  const opened: string[] = [];
  await app.page.routeWebSocket(/subscribe/, (socket) => {
    opened.push(socket.url());
    const rest = (replies.pulls[pull] ?? []).filter(([request]) => request !== "schema");
    const answer = (sent?: string | Buffer): void => {
      const [request, numbers] = rest.shift() ?? [];
      assert.deepEqual(request, sent ? { socket: sent.toString() } : "open");
      for (const part of parts(numbers)) socket.send(part);
    };
    socket.onMessage(answer);
    answer();
  });
  await app.page.reload();
  await app.click("Open");
  await app.click("Connect to a database");
  await app.fill("Server", `http://127.0.0.1:${String((routes.address() as AddressInfo).port)}`);
  await app.page.getByPlaceholder("my-game").fill("shop");
  await app.fill("The owner's token", token);
  await app.click("Pull it");
  return opened;
}

async function edit(app: Playground, module: string): Promise<void> {
  await app.click("Write source instead");
  await app.paste(modules[module] ?? "");
}

/** All that the page has stored. */
function stored(app: Playground): Promise<string> {
  return app.page.evaluate(async () => {
    const done = <T>(request: IDBRequest<T>): Promise<T> => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const all: unknown[] = [Object.entries(localStorage), Object.entries(sessionStorage)];
    for (const { name = "" } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      for (const store of database.objectStoreNames) all.push(await done(database.transaction(store).objectStore(store).getAll()));
      database.close();
    }
    return JSON.stringify(all);
  });
}

pageTest("a pulled database gives a verdict, and stays out of links and storage", async (app) => {
  const opened = await connect(app, "busy");
  await edit(app, "panics");
  assert.equal(await app.verdict(), "Cannot tell");
  await app.click("Read rate as everyone");
  await app.sees(/attempt to divide by zero/);
  assert.deepEqual(opened.map((url) => new URL(url).search), ["?compression=None&token=ticket"]);
  assert.ok(!(await app.page.locator("body").innerText()).includes(SECRET));

  await app.click("Share");
  assert.match(unpacked(await link(app)), /left_out = "a snapshot of a database"/);
  await app.page.reload();
  assert.equal(await app.verdict(), "Cannot tell");
  assert.match(await app.source(), /divisor \/ player\.games/);
  assert.doesNotMatch(await stored(app), new RegExp(`${TOKEN}|snapshot\\.json`));
});

pageTest("pulled rows outlast a reload once the user asks for that", async (app) => {
  await connect(app, "busy");
  await app.click("Save them too");
  await app.button("Save them too").waitFor({ state: "hidden" });
  await app.verdict();
  await app.page.reload();
  assert.match((await app.sql("SELECT email FROM player WHERE id = 2")).join(), /moved@example\.com/);
  assert.deepEqual([/snapshot\.json/.test(await stored(app)), (await stored(app)).includes(TOKEN)], [true, false]);
});

pageTest("a snapshot opens from a zip, and a damaged one does not", async (app) => {
  await connect(app, "dropped");
  await app.button("Save them too").waitFor();
  await app.click("Share");
  const entry = (await downloaded(app, "Download a backup")).split("\n").find((line) => line.includes("snapshot.json")) ?? "";
  const [, { entry: { step } }] = JSON.parse(entry) as [number, { entry: { step: { snapshot: Record<string, string> } } }];
  const files = Object.entries(step.snapshot).map(([name, text]) => [`copy/${name}`, Buffer.from(text, "base64")] as const);
  await app.page.reload();

  await open(app, "copy.zip", zipSync(Object.fromEntries(files.filter(([name]) => !name.includes("player")))));
  await complains(app, /the snapshot lacks \d+-player\.bsatn/);
  await app.page.keyboard.press("Escape");
  await open(app, "copy.zip", zipSync(Object.fromEntries(files)));
  await edit(app, "passes");
  await app.sees(/the database has lost it/);
});

pageTest("a wrong token, and one that is not the owner's, are told in words", async (app) => {
  await connect(app, "stranger", "stale-token");
  await complains(app, /does not accept the token.*Bearer \*\*\*/);
  await app.fill("The owner's token", TOKEN);
  await app.click("Pull it");
  await complains(app, /Only its owner can pull/);
  await app.assertAccessible();
}, narrow);
