// Reading a tab that the person is not looking at: an open one, or one that is opened out of
// sight for the purpose and closed again.

import { Failure } from "../shared/failure.js";
import { originOf } from "../shared/sites.js";
import { captureTab, glance } from "./capture.js";
import { convert } from "./convert.js";
import { fetchFile } from "./files.js";
import { navigated, pause, runInTab, until } from "./tab.js";

const POLL_MS = 100;
const QUIET_MS = 500;
// A spinner that never goes away is part of the page. Past this, only `wait_for` is waited for.
const UNFINISHED_PATIENCE_MS = 8000;
// A sign-in service may pass the tab straight back.
const AWAY_PATIENCE_MS = 1500;
const CAPTURE_MARGIN_MS = 500;

/**
 * @typedef {object} Reading
 * @property {number} seconds
 * @property {(url: string) => boolean | Promise<boolean>} mayRead
 * @property {() => Failure} leftSite the failure when the tab ends up where it may not be read
 * @property {string[]} [origins] for an agent: checked again in the page itself
 * @property {chrome.tabs.Tab} [beside] the person's tab, whose window and cookies it shares
 * @property {string | null} [waitFor]
 * @property {boolean} [snapshot]
 * @property {AbortSignal} [signal]
 */

/** @param {string} url @param {Reading} reading @returns {Promise<TabCapture>} */
export async function readInBackground(url, reading) {
  const deadline = Date.now() + reading.seconds * 1000;
  // Our own requests do not have a private window's cookies.
  const file = reading.beside?.incognito ? null : await fetchFile(url, reading);
  if (file) return file;
  reading.signal?.throwIfAborted();
  const tabId = Number((await openHidden(url, reading.beside)).id);
  try {
    await chrome.tabs.update(tabId, { muted: true }).catch(() => {}); // it may be gone already
    return await inTime(follow(tabId, reading, deadline), reading, deadline);
  } finally {
    await chrome.tabs.remove(tabId).catch(() => {});
  }
}

/** A tab of the person's, as it stands unless it is still loading. @param {chrome.tabs.Tab} tab @param {Reading} reading */
export function readOpenTab(tab, reading) {
  const deadline = Date.now() + reading.seconds * 1000;
  const isReady = tab.status === "complete" && !reading.waitFor;
  const read = isReady
    ? captureAll(tab, reading, deadline, [])
    : follow(Number(tab.id), reading, deadline);
  return inTime(read, reading, deadline);
}

/** @param {Promise<TabCapture>} read @param {Reading} reading @param {number} deadline */
function inTime(read, { signal }, deadline) {
  const timeout = AbortSignal.timeout(Math.ceil(Math.max(0, deadline - Date.now())));
  return until(AbortSignal.any(signal ? [timeout, signal] : [timeout]), read, () => late(null));
}

/**
 * Wait until a tab's text has stopped growing. A ticker or a carousel changes it, but not for long
 * to a greater length than ever before.
 * @param {chrome.tabs.Tab} tab @param {Reading} reading @param {number} deadline
 * @param {number} loadedAt tells the document that was judged from any that replaces it
 * @returns {Promise<string[]>} warnings
 */
async function settle(tab, { waitFor, signal }, deadline, loadedAt) {
  const started = Date.now();
  let [largest, awaited, changedAt] = [0, true, started];
  for (;;) {
    signal?.throwIfAborted();
    const now = await progress(tab, waitFor);
    if (now.loadedAt !== loadedAt) throw navigated();
    if (now.size > largest || now.awaited !== awaited) {
      [largest, awaited, changedAt] = [now.size, now.awaited, Date.now()];
    }
    const isQuiet = Date.now() - changedAt >= QUIET_MS;
    if (isQuiet && !now.awaited) return [];
    const isLate = Date.now() > deadline - CAPTURE_MARGIN_MS;
    if (waitFor && now.awaited) {
      if (isLate) throw late(waitFor);
    } else if (isLate || (isQuiet && Date.now() - started > UNFINISHED_PATIENCE_MS)) {
      return ["The page still seemed to be loading, so content may be missing."];
    }
    await pause(POLL_MS);
  }
}

/** Stay with the tab through its redirects. @param {number} tabId @param {Reading} reading @param {number} deadline */
async function follow(tabId, reading, deadline) {
  for (let strandedSince = 0; ; await pause(POLL_MS)) {
    reading.signal?.throwIfAborted();
    if (Date.now() > deadline) throw late(null);
    const tab = await chrome.tabs.get(tabId).catch(() => Promise.reject(closed()));
    let failure = reading.leftSite();
    if (originOf(tab.url) && (await reading.mayRead(String(tab.url)))) {
      try {
        return await readWhenLoaded(tab, reading, deadline);
      } catch (error) {
        failure = Failure.from(error);
        if (!["navigated", "unreadable"].includes(failure.code)) throw failure;
        if (failure.code === "navigated") strandedSince = 0;
      }
    }
    if (tab.status !== "complete" || tab.url === "about:blank") strandedSince = 0;
    else strandedSince ||= Date.now();
    if (strandedSince && Date.now() - strandedSince > AWAY_PATIENCE_MS) throw failure;
  }
}

/** @param {chrome.tabs.Tab} tab @param {Reading} reading @param {number} deadline */
async function readWhenLoaded(tab, reading, deadline) {
  const { parsed, loadedAt } = await progress(tab, null);
  if (!parsed) throw navigated(); // so it is looked at again
  // Judged before waiting, or a bot check would have the time to solve itself.
  await convert(await glance(tab, { target: "page", origins: reading.origins })).catch(
    (failure) => {
      if (failure.code === "blocked") throw failure;
    },
  );
  return captureAll(tab, reading, deadline, await settle(tab, reading, deadline, loadedAt));
}

/** @param {chrome.tabs.Tab} tab @param {Reading} reading @param {number} deadline @param {string[]} warnings */
async function captureAll(tab, { origins, snapshot }, deadline, warnings) {
  const seconds = Math.max(0, deadline - CAPTURE_MARGIN_MS - Date.now()) / 1000;
  const page = await captureTab(tab, { target: "page", origins, snapshot, seconds });
  return { ...page, warnings: [...warnings, ...(page.warnings ?? [])] };
}

/** @param {chrome.tabs.Tab} tab @param {string | null | undefined} waitFor */
async function progress(tab, waitFor) {
  const files = ["page/serialize.js", "page/progress.js"];
  const now = await runInTab(tab, files, (css) => clipdownProgress.report(css), waitFor ?? null);
  if (now.origin !== originOf(tab.url)) throw navigated();
  if (now.invalid) throw new Failure("invalid_request", "wait_for is not a valid CSS selector.");
  return now;
}

/** @param {string} url @param {chrome.tabs.Tab | undefined} beside */
async function openHidden(url, beside) {
  const windows = await chrome.windows.getAll({ windowTypes: ["normal"] });
  const windowId = beside?.windowId ?? windows.find((window) => !window.incognito)?.id;
  if (windowId !== undefined) return chrome.tabs.create({ url, windowId, active: false });
  const window = await chrome.windows.create({ url, state: "minimized" });
  return /** @type {chrome.tabs.Tab} */ (window?.tabs?.[0]);
}

/** @param {string | null} waitFor */
function late(waitFor) {
  const cause = waitFor ? `Nothing matched ${waitFor}` : "The page did not answer";
  return new Failure("timeout", `${cause} in time. Check it in the browser, or allow longer.`);
}

function closed() {
  return new Failure(
    "unsupported_type",
    "The tab closed before it showed a page, as it does for a download. Check the address.",
  );
}
