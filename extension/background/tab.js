// Running our scripts in a tab.

import { Failure } from "../shared/failure.js";
import { originOf } from "../shared/sites.js";

// In Chromium, a script can reach the page's process before the permission that a click gave.
const PERMISSION_DELAYS_MS = [1, 10, 50, 250];

/** @typedef {chrome.tabs.Tab & {frameId?: number}} Place a tab, or one frame of it */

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
export async function inject(injection) {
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

export function unresponsive() {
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
      ? "The browser keeps extensions out of this page, as it does with add-on stores, its file " +
          "viewers and pages that failed to load. Try “clipdown URL” in a terminal."
      : "This is one of the browser's own pages, which no extension may read. Go to a web page " +
          "and try again.",
  );
}
