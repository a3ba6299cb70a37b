// What the host may ask of the browser for an agent. All of it only reads.

import { Failure } from "../shared/failure.js";
import { originOf, siteName } from "../shared/sites.js";
import { grantsInForce, leftGrantedSites, withConsent } from "./consent.js";
import { readInBackground, readOpenTab } from "./reading.js";
import { showBadge, showNotice } from "./report.js";
import { isAsleep, runInTab } from "./tab.js";

// Long enough for a person who is at the screen, so that their "yes" needs no second request.
const ANSWER_WAIT_MS = 8000;
const READS_REMEMBERED = 20;

/** @typedef {{url: string, tab?: string | null, wait_for?: string | null, timeout: number, snapshot?: boolean}} Request */

let focusedAt = 0;
chrome.windows.onFocusChanged.addListener(() => {
  focusedAt = Date.now();
});

export const agentMethods = { tabs: listTabs, standing, capture };

async function listTabs() {
  const grants = await grantsInForce();
  const tabs = (await webTabs()).filter((tab) => grants[originOf(tab.url) ?? ""]);
  return tabs.map(({ id, url, title, active }) => ({ id, url, title, active }));
}

/** For choosing among browsers, and for telling whether a kept copy is still allowed. @param {{url: string}} request */
async function standing({ url }) {
  const grants = await grantsInForce();
  const granted = Boolean(grants[originOf(url) ?? ""]);
  const windows = await chrome.windows.getAll();
  return {
    granted,
    grants: granted ? await digest(JSON.stringify(grants)) : null,
    open: (await webTabs()).some((tab) => pageOf(tab.url) === pageOf(url)),
    focused_at: windows.some((window) => window.focused) ? Date.now() : focusedAt,
  };
}

/** @param {Request} request @param {AbortSignal} cancelled */
async function capture(request, cancelled) {
  if (!originOf(request.url)) {
    throw new Failure("invalid_request", "A tab can be read only at an http or https address.");
  }
  const url = new URL(request.url).href;
  const deadline = Date.now() + request.timeout * 1000;
  const wait = AbortSignal.timeout(Math.ceil(Math.min(ANSWER_WAIT_MS, request.timeout * 500)));
  return withConsent(url, AbortSignal.any([wait, cancelled]), async (origins) => {
    cancelled.throwIfAborted();
    const tab = await findTab(url, request.tab);
    await announce(url, tab);
    /** @type {import("./reading.js").Reading} */
    const reading = {
      seconds: Math.max(0, deadline - Date.now()) / 1000,
      waitFor: request.wait_for,
      snapshot: request.snapshot,
      signal: cancelled,
      mayRead: (url) => origins.includes(originOf(url) ?? ""),
      leftSite: leftGrantedSites,
      origins,
    };
    return (tab ? readOpenTab(tab, reading) : readInBackground(url, reading)).catch(withPublicCode);
  });
}

/** The button has two codes of its own, which agents do not know. @param {unknown} error @returns {never} */
function withPublicCode(error) {
  const { code, message } = Failure.from(error);
  const known = { navigated: "network", unreadable: "unsupported_type" }[code];
  throw known ? new Failure(known, message) : error;
}

/** The open tab that shows `url`, if one is awake. @param {string} url @param {string | null | undefined} id */
async function findTab(url, id) {
  const tabs = (await webTabs()).filter((tab) => pageOf(tab.url) === pageOf(url));
  if (id) {
    const named = tabs.find((tab) => String(tab.id) === id);
    if (named) return isAsleep(named) ? undefined : named;
    throw new Failure(
      "invalid_request",
      "That tab is closed or has moved on. List the tabs again.",
    );
  }
  const awake = tabs.filter((tab) => !isAsleep(tab));
  awake.sort((one, other) => Number(other.lastAccessed) - Number(one.lastAccessed));
  const exact = awake.find((tab) => tab.url === url);
  if (exact) return exact;
  for (const tab of awake) {
    if (await runInTab(tab, [], onlyScrolledFrom, new URL(url).hash).catch(() => false)) return tab;
  }
}

/** Runs in the page. A fragment that names no element may be an app's route to other content. @param {string} wanted */
function onlyScrolledFrom(wanted) {
  return [wanted, location.hash].every((fragment) => {
    const name = decodeURIComponent(fragment.slice(1));
    return !name || Boolean(document.getElementById(name) ?? document.getElementsByName(name)[0]);
  });
}

/** @param {string} url @param {chrome.tabs.Tab | undefined} tab */
async function announce(url, tab) {
  showBadge("AI", { tone: "agent", title: `An agent is reading ${siteName(url)}` });
  if (tab) showNotice(tab, { tone: "agent", title: "An agent is reading this page" });
  await navigator.locks.request("reads", async () => {
    /** @type {{reads?: object[]}} */
    const { reads = [] } = await chrome.storage.session.get("reads");
    reads.unshift({ url, at: Date.now() });
    await chrome.storage.session.set({ reads: reads.slice(0, READS_REMEMBERED) });
  });
}

/** The browser leaves out the address of a tab that we have no permission for. */
async function webTabs() {
  return (await chrome.tabs.query({})).filter((tab) => originOf(tab.url) && !tab.incognito);
}

/** @param {string | undefined} url */
function pageOf(url) {
  return URL.parse(url ?? "")?.href.split("#")[0];
}

/** @param {string} text */
async function digest(text) {
  return new Uint8Array(
    await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)),
  ).toHex();
}
