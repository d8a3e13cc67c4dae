// Reads a segment as strictly as the site's player would: a bad cut throws.
/* exported decodeSegment, decodeView */
"use strict";

function* protobufFields(bytes) {
  let at = 0;
  const varint = () => {
    for (let value = 0, scale = 1; at < bytes.length; scale *= 128) {
      const byte = bytes[at++];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw new RangeError("Truncated varint");
  };
  const take = (length) => {
    if (at + length > bytes.length) throw new RangeError("Truncated field");
    return bytes.subarray(at, (at += length));
  };
  const readers = { 0: varint, 1: () => take(8), 2: () => take(varint()), 5: () => take(4) };
  while (at < bytes.length) {
    const tag = varint();
    yield [tag >>> 3, readers[tag & 7]()];
  }
}

function decodeView(buffer) {
  const segments = new Map(protobufFields(new Uint8Array(buffer))).get(4);
  return { segmentSeconds: new Map(protobufFields(segments)).get(1) / 1000 };
}

function decodeSegment(buffer) {
  const utf8 = new TextDecoder();
  return [...protobufFields(new Uint8Array(buffer))]
    .filter(([number]) => number === 1)
    .map(([, record]) => new Map(protobufFields(record)))
    .map((fields) => ({
      dmid: utf8.decode(fields.get(12)),
      stime: (fields.get(2) ?? 0) / 1000,
      mode: fields.get(3) ?? 1,
      text: utf8.decode(fields.get(7)),
    }));
}
