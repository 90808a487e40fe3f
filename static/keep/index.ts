import { fetchRest } from "../rest.ts";
import * as link from "./link.ts";
import * as shelf from "./shelf.ts";

export { Socket, askServer } from "./connect.ts";
export { download, downloadZip, fetchBinary, onDrop, pickedFiles } from "./files.ts";
export { writeHash } from "./link.ts";
export { keepOffline } from "./offline.ts";
export { deleteWork, listWork, presentWork, readWork, saveWork, workOn } from "./shelf.ts";

/** A link or saved work needs the rest of the page, and can wait for it without holding the page up. */
async function withRest<Found>(reading: Promise<Found>): Promise<Found> {
  const found = await reading;
  if (found !== undefined) await fetchRest();
  return found;
}

export const readHash: typeof link.readHash = (hash) => withRest(link.readHash(hash));
export const lastWork: typeof shelf.lastWork = () => withRest(shelf.lastWork());

export async function copyText(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}
