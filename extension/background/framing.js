// Splitting a long message into parts, and joining them. See docs/native-protocol.md.

const PART_LENGTH = 1024 * 1024;

/** @param {object} message @returns {Generator<object>} what to post, with nothing in between */
export function* framesOf(message) {
  const text = JSON.stringify(message);
  if (text.length <= PART_LENGTH) {
    yield message;
    return;
  }
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PART_LENGTH;
    // Half of a surrogate pair cannot be put together again on the other side.
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end += 1;
    yield { part: text.slice(start, end), more: end < text.length };
  }
}

/** @param {(message: any) => void} receive @returns {(frame: any) => void} */
export function joining(receive) {
  /** @type {string[]} */
  const parts = [];
  return (frame) => {
    if (!("part" in frame)) return receive(frame);
    parts.push(frame.part);
    if (!frame.more) receive(JSON.parse(parts.splice(0).join("")));
  };
}
