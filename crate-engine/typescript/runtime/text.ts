// UTF-8. A loop in JavaScript is slow here, so the work goes to the engine's own functions for URIs.

const BEYOND_ASCII = /[^\0-\x7f]/;
const MOST_ARGUMENTS = 8192;
/** One character, or else the longest start of one. */
const SEQUENCE =
  /[\xc2-\xdf][\x80-\xbf]?|\xe0(?:[\xa0-\xbf][\x80-\xbf]?)?|\xed(?:[\x80-\x9f][\x80-\xbf]?)?|[\xe1-\xef][\x80-\xbf]{0,2}|\xf0(?:[\x90-\xbf][\x80-\xbf]{0,2})?|\xf4(?:[\x80-\x8f][\x80-\xbf]{0,2})?|[\xf1-\xf3][\x80-\xbf]{0,3}|[\x80-\xff]/g;

export function encode(text: string): Uint8Array {
  const binary = BEYOND_ASCII.test(text) ? unescape(encodeURIComponent(text.toWellFormed())) : text;
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** Unless it is `fatal`, what is not UTF-8 becomes U+FFFD. */
export function decode(bytes: Uint8Array, fatal = false): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += MOST_ARGUMENTS) {
    const part = bytes.length > MOST_ARGUMENTS ? bytes.subarray(at, at + MOST_ARGUMENTS) : bytes;
    binary += Reflect.apply(String.fromCharCode, null, part) as string;
  }
  if (!BEYOND_ASCII.test(binary)) return binary;
  return decoded(binary) ?? binary.replace(SEQUENCE, (sequence) => decoded(sequence) ?? replacement(fatal));
}

function decoded(binary: string): string | undefined {
  try {
    return decodeURIComponent(escape(binary));
  } catch {
    return undefined;
  }
}

function replacement(fatal: boolean): string {
  if (fatal) throw new TypeError("data is not valid UTF-8");
  return "\ufffd";
}
