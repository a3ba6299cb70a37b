// An address that names a file is fetched, not opened: a tab would save it among the downloads.

import { Failure } from "../shared/failure.js";

const MAX_FILE_BYTES = 40 * 1024 * 1024;
const FILE_SUFFIX = /\.(?![sx]?html?$|php$|aspx?$|jsp$|cgi$)[a-z][a-z0-9]{1,4}$/i;

/**
 * @param {string} url
 * @param {import("./reading.js").Reading} reading
 * @returns {Promise<TabCapture | null>} null if it takes a tab to tell what is there
 */
export async function fetchFile(url, { mayRead, seconds, signal }) {
  if (!FILE_SUFFIX.test(new URL(url).pathname)) return null;
  const done = new AbortController();
  const signals = [done.signal, AbortSignal.timeout(Math.ceil(seconds * 1000))];
  try {
    const response = await fetch(url, {
      credentials: "include",
      signal: AbortSignal.any(signal ? [...signals, signal] : signals),
    });
    const type = response.headers.get("content-type") ?? "";
    const isAttachment = /^attachment/i.test(response.headers.get("content-disposition") ?? "");
    if ((/html/.test(type) && !isAttachment) || !(await mayRead(response.url))) return null;
    return { url: response.url, status: response.status, type, base64: await bodyOf(response) };
  } catch (error) {
    if (error instanceof Failure) throw error;
    return null; // such as a redirect to a site that we may not reach
  } finally {
    done.abort();
  }
}

/** @param {Response} response */
async function bodyOf(response) {
  let room = MAX_FILE_BYTES;
  const limit = new TransformStream({
    transform(chunk, stream) {
      room -= chunk.length;
      if (room < 0) stream.terminate();
      else stream.enqueue(chunk);
    },
  });
  const bytes = await new Response(response.body?.pipeThrough(limit)).bytes();
  if (room >= 0) return bytes.toBase64();
  throw new Failure("too_large", "The file is too large to read through the browser. Download it.");
}
