// Takes docs/screenshot.png from the built site: `make screenshot`.

import assert from "node:assert/strict";
import { pageTest } from "./harness.ts";

pageTest(
  "the first rehearsal's rollback",
  async (app) => {
    await app.edit("score: p.wins * 100,", "score: p.wins * 100 / p.games,");
    assert.equal(await app.publish(), "Rolled back");
    await app.verdict();
    await app.page.screenshot({ path: "docs/screenshot.png" });
  },
  { viewport: { width: 1360, height: 860 }, deviceScaleFactor: 1.5, reducedMotion: "reduce" },
);
