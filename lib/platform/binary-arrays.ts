// Array parameters in PostgreSQL's binary form, which neither side has to escape or parse.

const HEADER_BYTES = 20;
const TYPE_IDS = { text: 25, float8: 701 };

/** Room for the elements, each after its length, and a header: one dimension, no nulls, the type, the size, from 1. */
function allocate(type: keyof typeof TYPE_IDS, length: number, contentBytes: number): Buffer {
  const array = Buffer.allocUnsafe(HEADER_BYTES + 4 * length + contentBytes);
  [1, 0, TYPE_IDS[type], length, 1].forEach((field, index) => array.writeInt32BE(field, 4 * index));
  return array;
}

/** For a `text[]` parameter. */
export function textArray(values: string[]): Buffer {
  // No UTF-16 unit takes more than three bytes.
  const mostBytes = values.reduce((total, value) => total + 3 * value.length, 0);
  const array = allocate("text", values.length, mostBytes);
  let end = HEADER_BYTES;
  for (const value of values) {
    const bytes = array.write(value, end + 4);
    end = array.writeInt32BE(bytes, end) + bytes;
  }
  return array.subarray(0, end);
}

/** For a `float8[]` parameter. */
export function floatArray(values: number[]): Buffer {
  const array = allocate("float8", values.length, 8 * values.length);
  let end = HEADER_BYTES;
  for (const value of values) end = array.writeDoubleBE(value, array.writeInt32BE(8, end));
  return array;
}
