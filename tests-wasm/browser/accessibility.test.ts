// Every screen passes axe-core, light and dark, wide and narrow, and the keyboard reaches everything.

import assert from "node:assert/strict";
import { open } from "./files.ts";
import { narrow, pageTest, wide } from "./harness.ts";

for (const [width, options] of Object.entries({ wide, narrow })) {
  for (const colorScheme of ["light", "dark"] as const) {
    pageTest(
      `no screen has a violation (${width}, ${colorScheme})`,
      async (app) => {
        await app.verdict();
        await app.openDrawer("Environment");
        await app.openDrawer("Options");
        await app.assertAccessible();

        await app.click("Examples");
        await app.assertAccessible();
        await app.page.getByRole("dialog").getByRole("button", { name: /^A view outgrows its budget/ }).click();
        await app.result();
        await app.verdict();
        await app.assertAccessible();

        const screens = { Data: /^14$/, Console: "Reducer", Clients: "Has been sent", Module: "Rehearsal can run" };
        for (const [tab, text] of Object.entries(screens)) {
          await app.tab(tab);
          await app.sees(text);
          await app.assertAccessible();
        }
      },
      { ...options, colorScheme, reducedMotion: "reduce" },
    );
  }
}

pageTest("the keyboard alone goes from a failure to a passing publish", async (app) => {
  const tabTo = async (name: RegExp): Promise<void> => {
    const target = app.button(name).first();
    await target.waitFor();
    for (let presses = 0; !(await target.evaluate((button) => button === document.activeElement)); presses++) {
      assert.ok(presses < 80, `Tab does not reach ${String(name)}`);
      await app.page.keyboard.press("Tab");
    }
    await app.page.keyboard.press("Enter");
  };
  await tabTo(/^A view needs a key/);
  await tabTo(/^Apply/);
  await app.page.keyboard.press("ControlOrMeta+Enter");
  assert.match(await app.result(), /^Published/);
});

pageTest(
  "an identity and a long name fit a narrow page",
  async (app) => {
    const module = (id: number): string => `'use spacetimedb::*; #[derive(SpacetimeType)] struct Row { id: u32 } \
      #[view(accessor = mine, public)] fn mine(_: &ViewContext) -> Vec<Row> { vec![Row { id: ${String(id)} }] }'`;
    const subscribe = (client: string): string => `{ subscribe = "SELECT * FROM mine", as = "${client}" }`;
    await app.verdict();
    await open(app, "clients.toml", `
      steps = [{ publish = "v1" }, ${subscribe("c2".repeat(32))}, ${subscribe("name".repeat(20))}, { publish = "v2" }]
      modules = { v1 = ${module(1)}, v2 = ${module(2)} }`);
    await app.sees("To c2c2c2c2c2…c2c2");
    for (const tab of ["Report", "Data", "Console", "Clients"]) {
      await app.tab(tab);
      await app.assertAccessible();
    }
  },
  narrow,
);

pageTest("Tab indents once the user types, and leaves the editor after Escape", async (app) => {
  await app.editor.focus();
  await app.page.keyboard.type("x");
  await app.page.keyboard.press("Tab");
  assert.match(await app.source(), /^ {4}xuse/);
  await app.page.keyboard.press("Escape");
  await app.page.keyboard.press("Tab");
  assert.equal(await app.editor.evaluate((editor) => editor === document.activeElement), false);
});

pageTest("the chosen theme outlasts a reload", async (app) => {
  await app.click("Switch to the dark theme");
  await app.page.reload();
  await app.button("Switch to the light theme").waitFor();
  assert.equal(await app.page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
});
