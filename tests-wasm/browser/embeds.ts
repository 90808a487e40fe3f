// An embed, as a reader works it.

import type { Locator } from "playwright-core";

export async function run(embed: Locator): Promise<string[]> {
  await embed.getByRole("button", { name: "Run" }).click();
  return results(embed);
}

export async function results(embed: Locator): Promise<string[]> {
  await embed.locator(".badge").first().waitFor();
  return embed.locator(".badge").allInnerTexts();
}
