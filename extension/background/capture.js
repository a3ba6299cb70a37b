// Capturing a tab takes two steps: a glance at it as it stands, which is all that most pages
// need, and a search for what the glance missed in long lists and in frames from other sites.

import { unwrap } from "../shared/failure.js";
import { hasAccess, originOf } from "../shared/sites.js";
import { inject, runInTab, unresponsive, until } from "./tab.js";

const GLANCE_FILES = [
  "page/serialize.js",
  "page/selection.js",
  "page/frames.js",
  "page/capture.js",
];
const COMPLETION_FILES = ["page/rows.js", "page/collect.js"];
// A page that shows a dialog or runs an endless loop never gets to our script.
const ANSWER_DEADLINE_MS = 45_000;
const FRAMES_DEADLINE_MS = 3000;

/** @typedef {import("./tab.js").Place} Place */

/** @param {Place} tab @param {CaptureRequest} request @returns {Promise<TabCapture>} */
export async function captureTab(tab, request) {
  return complete(tab, request, await glance(tab, request));
}

/** @param {Place} tab @param {CaptureRequest} request @returns {Promise<TabCapture>} */
export function glance(tab, request) {
  return answerOf(runInTab(tab, GLANCE_FILES, (request) => clipdownTab.glance(request), request));
}

/**
 * @param {Place} tab @param {CaptureRequest} request @param {TabCapture} glanced
 * @returns {Promise<TabCapture>} `glanced` itself, if it missed nothing
 */
export async function complete(tab, request, glanced) {
  if (!glanced.framed) return glanced;
  /** @type {string[]} */
  const warnings = [];
  const timeout = AbortSignal.timeout(FRAMES_DEADLINE_MS);
  const frames = await until(timeout, readFrames(tab, request, glanced.framed), unresponsive).catch(
    () => {
      warnings.push("A frame did not answer, so its content is missing.");
      return [];
    },
  );
  const files = [...COMPLETION_FILES, ...(request.snapshot ? ["page/snapshot.js"] : [])];
  const rest = { ...request, frames, warnings };
  return (
    (await answerOf(
      runInTab(tab, files, (rest) => globalThis.clipdownTab?.complete(rest), rest),
    )) ?? glanced
  );
}

/** @param {Place} tab @param {CaptureRequest} request @param {string[]} origins @returns {Promise<FrameContent[]>} */
async function readFrames(tab, request, origins) {
  const allowed = [];
  for (const origin of origins.filter(originOf)) {
    if (request.origins ? request.origins.includes(origin) : await hasAccess(origin))
      allowed.push(origin);
  }
  if (!allowed.length) return [];
  const where = { target: { tabId: tab.id, allFrames: true }, injectImmediately: true };
  await inject({ ...where, files: ["page/serialize.js", "page/frames.js"] });
  const func = (/** @type {string[]} */ allowed) => globalThis.clipdownFrames?.read(allowed);
  const frames = await inject({ ...where, func, args: [allowed] });
  return frames.map(({ result }) => result).filter(Boolean);
}

/** @param {Promise<Outcome>} work */
async function answerOf(work) {
  return unwrap(await until(AbortSignal.timeout(ANSWER_DEADLINE_MS), work, unresponsive));
}
