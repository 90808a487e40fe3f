export { Socket, askServer } from "./connect.ts";
export { download, downloadZip, fetchBinary, onDrop, pickedFiles } from "./files.ts";
export { readHash, writeHash } from "./link.ts";
export { keepOffline } from "./offline.ts";
export { deleteWork, lastWork, listWork, presentWork, readWork, saveWork, workOn } from "./shelf.ts";

export async function copyText(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}
