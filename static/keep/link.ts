// A scenario in a URL's hash: `#v=1&s=` and its TOML, through zlib and base64url. zlib's checksum finds damage.

const VERSION = 1;
const MAX_MEBIBYTES = 32;

export interface Linked {
  toml: string;
  /** The last step is a publish that has not been made yet, and belongs in the editor. */
  endsInDraft: boolean;
}

export async function writeHash(toml: string, endsInDraft = false): Promise<string> {
  const text = new Blob([toml]);
  if (text.size > MAX_MEBIBYTES << 20) throw new Error(`A link holds at most ${String(MAX_MEBIBYTES)} MiB.`);
  const packed = await new Response(text.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const payload = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#v=${String(VERSION)}${endsInDraft ? "&draft" : ""}&s=${payload}`;
}

/** Gives nothing for a hash that does not claim to be a link. */
export async function readHash(hash: string): Promise<Linked | undefined> {
  const keys = new URLSearchParams(hash.slice(1));
  if (!keys.has("v") && !keys.has("s")) return undefined;
  const version = Number(keys.get("v"));
  if (version > VERSION) throw new Error(`This link has format ${String(version)}, and needs a newer Rehearsal.`);

  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      size += chunk.length;
      if (size > MAX_MEBIBYTES << 20) next.error();
      else next.enqueue(chunk);
    },
  });
  const damaged = "This link is damaged. It may have been cut short when it was copied.";
  if (version !== VERSION) throw new Error(damaged);
  try {
    // Chat programs take a sentence's punctuation for part of the link.
    const base64 = (keys.get("s") ?? "").replace(/[.,;:!?)>]+$/, "").replaceAll("-", "+").replaceAll("_", "/");
    const packed = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
    const toml = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text();
    return { toml, endsInDraft: keys.has("draft") };
  } catch {
    throw new Error(size > MAX_MEBIBYTES << 20 ? `This link unpacks to more than ${String(MAX_MEBIBYTES)} MiB.` : damaged);
  }
}
