// Nothing is lost when the engine is stopped, dies, or never arrives.

import assert from "node:assert/strict";
import { missing, pageTest } from "./harness.ts";
import type { Playground } from "./playground.ts";

/** Leaves an endless view in the editor, which no work cap will end. */
async function writeEndlessView(app: Playground): Promise<void> {
  await app.openDrawer("Options");
  await app.fill("Work cap", "1T");
  await app.edit("score: p.wins * 100,", "score: loop {},");
}

async function assertNothingLost(app: Playground): Promise<void> {
  assert.match(await app.source(), /loop \{\}/);
  await app.edit("loop {}", "p.games");
  assert.equal(await app.publish(), "Published");
  assert.deepEqual((await app.sql("SELECT score FROM leaders")).sort(), ["0", "15", "20"]);
}

pageTest("Stop ends an endless view, in a dry run and in a publish", async (app) => {
  await writeEndlessView(app);
  await app.verdictBar.getByText(/leaders has spent .* fuel/).waitFor();
  await app.click("Stop");
  assert.equal(await app.verdict(), "Cannot tell");

  await app.click("Publish");
  await app.verdictBar.getByText(/Step 7.* has spent/).waitFor();
  await app.click("Stop");
  await app.page.getByText("Step 7 was stopped").waitFor();
  assert.equal(await app.page.locator(".headline.good, .verdict.good").count(), 0);
  await assertNothingLost(app);
});

pageTest("an edit cancels an endless dry run", async (app) => {
  await writeEndlessView(app);
  await app.button("Stop").waitFor();
  await app.edit("loop {}", "p.games");
  assert.equal(await app.verdict(), "Will pass");
});

pageTest("a worker that is ended in the middle of a publish is replaced", async (app) => {
  await app.page.addInitScript(() => {
    globalThis.Worker = class extends Worker {
      constructor(...args: ConstructorParameters<typeof Worker>) {
        super(...args);
        addEventListener("end-workers", () => this.terminate());
      }
    };
  });
  await app.page.reload();
  await writeEndlessView(app);
  await app.click("Publish");
  await app.verdictBar.getByText(/Step 7.* has spent/).waitFor();
  await app.page.evaluate(() => dispatchEvent(new Event("end-workers")));

  await app.page.getByRole("alert").getByText("The engine stopped, and was started again").waitFor();
  await app.verdictBar.getByText(/Step 7.* has spent/).waitFor();
  await app.click("Stop");
  await assertNothingLost(app);
});

for (const file of ["worker_loader.js", "worker.js", "worker_bg.wasm"]) {
  pageTest(
    `a failed download of ${file} is said, and can be tried again`,
    async (app) => {
      missing.add(file).add("worker_ts.wasm");
      await app.page.reload();
      await app.page.getByRole("alert").getByText("The engine could not be loaded").waitFor();
      await app.edit("score: p.wins * 100,", "score: p.wins,");

      missing.clear();
      await app.click("Try again");
      assert.equal(await app.verdict(), "Will pass");
    },
    { serviceWorkers: "block" },
  );
}
