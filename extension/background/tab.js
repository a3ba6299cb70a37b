// Running our scripts in a tab.

import { Failure, unwrap } from "../shared/failure.js";
import { hasAccess, originOf } from "../shared/sites.js";

const CAPTURE_FILES = [
  "page/serialize.js",
  "page/rows.js",
  "page/collect.js",
  "page/selection.js",
  "page/frames.js",
  "page/capture.js",
];
// A page that shows a dialog or runs an endless loop never gets to our script.
const ANSWER_DEADLINE_MS = 45_000;
const FRAMES_DEADLINE_MS = 3000;
// In Chromium, a script can reach the page's process before the permission that a click gave.
const PERMISSION_DELAYS_MS = [1, 10, 50, 250];

/** @typedef {chrome.tabs.Tab & {frameId?: number}} Place a tab, or one frame of it */

/**
 * The tab's page, with those of its frames from other sites that may be read.
 * @param {Place} tab
 * @param {CaptureRequest} request
 * @returns {Promise<TabCapture>}
 */
export async function captureTab(tab, request) {
  const page = await captureOnce(tab, request);
  const allowed = [];
  for (const origin of page.framed?.filter(originOf) ?? []) {
    if (request.origins ? request.origins.includes(origin) : await hasAccess(origin))
      allowed.push(origin);
  }
  if (!allowed.length) return page;
  try {
    const frames = await until(
      AbortSignal.timeout(FRAMES_DEADLINE_MS),
      readFrames(tab, allowed),
      unresponsive,
    );
    return frames.length ? captureOnce(tab, { ...request, frames }) : page;
  } catch {
    return {
      ...page,
      warnings: [...(page.warnings ?? []), "A frame did not answer, so its content is missing."],
    };
  }
}

/** @param {Place} tab @param {string[]} origins @returns {Promise<FrameContent[]>} */
async function readFrames(tab, origins) {
  const where = { target: { tabId: tab.id, allFrames: true }, injectImmediately: true };
  await inject({ ...where, files: ["page/serialize.js", "page/frames.js"] });
  const func = (/** @type {string[]} */ origins) => globalThis.clipdownFrames?.read(origins);
  const frames = await inject({ ...where, func, args: [origins] });
  return frames.map(({ result }) => result).filter(Boolean);
}

/** @param {Place} tab @param {CaptureRequest} request @returns {Promise<TabCapture>} */
async function captureOnce(tab, request) {
  const files = [...CAPTURE_FILES, ...(request.snapshot ? ["page/snapshot.js"] : [])];
  const work = runInTab(tab, files, (request) => clipdownTab.capture(request), request);
  return unwrap(await until(AbortSignal.timeout(ANSWER_DEADLINE_MS), work, unresponsive));
}

/**
 * Load `files` into the page, then call `func` there. It must return something.
 * @template Argument, Result
 * @param {Place} tab
 * @param {string[]} files
 * @param {(argument: Argument) => Result} func
 * @param {Argument} argument
 * @returns {Promise<Awaited<Result>>}
 */
export async function runInTab(tab, files, func, argument) {
  const where = {
    target: { tabId: tab.id, frameIds: [tab.frameId ?? 0] },
    injectImmediately: true,
  };
  /** @type {any} */
  let result;
  try {
    if (files.length) await inject({ ...where, files });
    const [frame] = await inject({ ...where, func, args: [argument] });
    if (frame?.error) throw frame.error; // Firefox's way
    result = frame?.result;
  } catch (error) {
    throw unreadable(tab.url, String(error));
  }
  if (result === null || result === undefined) {
    throw originOf(tab.url) ? navigated() : unreadable(tab.url, "");
  }
  return result;
}

/** @param {any} injection @returns {Promise<{result?: any, error?: unknown}[]>} */
async function inject(injection) {
  for (const delay of PERMISSION_DELAYS_MS) {
    try {
      return await chrome.scripting.executeScript(injection);
    } catch (error) {
      if (!/Cannot access contents of the page/.test(String(error))) throw error;
      await pause(delay);
    }
  }
  return chrome.scripting.executeScript(injection);
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * `work`, unless `signal` fires first.
 * @template T
 * @param {AbortSignal} signal
 * @param {Promise<T>} work
 * @param {() => Failure} failure
 * @returns {Promise<T>}
 */
export function until(signal, work, failure) {
  return new Promise((resolve, reject) => {
    const stop = () => reject(failure());
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", stop));
  });
}

/** Whether the browser has put the tab to sleep, so that no script runs in it. @param {chrome.tabs.Tab} tab */
export function isAsleep(tab) {
  return tab.discarded || Boolean(tab.frozen);
}

function unresponsive() {
  return new Failure("timeout", "The page is not responding. Close its dialog, or reload it.");
}

export function navigated() {
  return new Failure("navigated", "The page changed while it was being read. Try again.");
}

/** @param {string | undefined} url @param {string} reason the browser's own words */
function unreadable(url, reason) {
  if (/removed|unloaded|destroyed|no tab with|invalid tab|no frame with/i.test(reason)) {
    return navigated();
  }
  if (/error page/i.test(reason)) {
    return new Failure("network", "The page did not load. Check the address, and reload it.");
  }
  if (url?.startsWith("file:")) {
    return new Failure(
      "unreadable",
      "The browser keeps extensions out of local files. Allow access to file URLs on clipdown's " +
        "entry among the extensions, or run “clipdown FILE” in a terminal.",
    );
  }
  return new Failure(
    "unreadable",
    originOf(url)
      ? "The browser keeps extensions out of this page, as it does with add-on stores, its PDF " +
          "viewer and pages that failed to load. Try “clipdown URL” in a terminal."
      : "This is one of the browser's own pages, which no extension may read. Go to a web page " +
          "and try again.",
  );
}
