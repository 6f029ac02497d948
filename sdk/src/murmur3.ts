/** Text as UTF-8, one byte to a character. ASCII is already that, so the usual id is never copied. */
export type Bytes = string & { readonly encoding: "utf-8" };

const BEYOND_ASCII = /[\u0080-\uffff]/;
const encoder = new TextEncoder();

export function utf8(text: string): Bytes {
  if (!BEYOND_ASCII.test(text)) return text as Bytes;
  let bytes = "";
  for (const byte of encoder.encode(text)) bytes += String.fromCharCode(byte);
  return bytes as Bytes;
}

const rotate = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));
const scramble = (word: number): number => Math.imul(rotate(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593);

/** MurmurHash3 (x86, 32 bits), unsigned. */
export function murmur3(bytes: Bytes, seed: number): number {
  const wholeWords = bytes.length & ~3;
  let hash = seed | 0;
  for (let at = 0; at < wholeWords; at += 4) {
    const word =
      bytes.charCodeAt(at) |
      (bytes.charCodeAt(at + 1) << 8) |
      (bytes.charCodeAt(at + 2) << 16) |
      (bytes.charCodeAt(at + 3) << 24);
    hash = (Math.imul(rotate(hash ^ scramble(word), 13), 5) + 0xe6546b64) | 0;
  }

  let tail = 0;
  for (let at = bytes.length - 1; at >= wholeWords; at--) tail = (tail << 8) | bytes.charCodeAt(at);
  hash ^= scramble(tail) ^ bytes.length;

  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}
