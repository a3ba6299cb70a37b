// Telling the person what happened: a badge on the button, and a brief notice in the page.

import { Failure } from "../shared/failure.js";
import { adviceFor } from "../shared/wording.js";
import { needsSetup } from "./host.js";
import { runInTab } from "./tab.js";

const BADGE_MS = 8000;
const BUSY_BADGE_MS = 60_000;
const COLORS = {
  done: "#15803d",
  warning: "#b45309",
  failure: "#c62828",
  busy: "#57606a",
  agent: "#6d28d9",
};
const SETUP_PAGE = chrome.runtime.getURL("ui/setup.html");

/** @type {ReturnType<typeof setTimeout> | undefined} */
let badgeTimer;

/** @param {string} text @param {Notice} notice shown on hovering over the button */
export function showBadge(text, { tone, title, detail }) {
  chrome.action.setBadgeBackgroundColor({ color: COLORS[tone] });
  chrome.action.setBadgeTextColor({ color: "#ffffff" });
  chrome.action.setTitle({ title: detail ? `${title}\n${detail}` : title });
  chrome.action.setBadgeText({ text });
  clearTimeout(badgeTimer);
  badgeTimer = setTimeout(clearBadge, tone === "busy" ? BUSY_BADGE_MS : BADGE_MS);
}

function clearBadge() {
  chrome.action.setBadgeText({ text: "" });
  chrome.action.setTitle({ title: chrome.runtime.getManifest().action?.default_title ?? "" });
}

/** @param {chrome.tabs.Tab} tab @param {Notice} notice @returns {Promise<boolean>} whether the page allowed it */
export function showNotice(tab, notice) {
  const show = (/** @type {Notice} */ notice) => {
    clipdownOverlay.notify(notice);
    return true;
  };
  return runInTab(tab, ["page/overlay.js"], show, notice).catch(() => false);
}

/** @param {chrome.tabs.Tab} tab @param {string} badge @param {Notice} notice */
export async function report(tab, badge, notice) {
  showBadge(badge, notice);
  await showNotice(tab, notice);
}

/** @param {chrome.tabs.Tab} tab @param {string} title @param {unknown} error */
export async function reportFailure(tab, title, error) {
  const failure = Failure.from(error);
  /** @type {Notice} */
  const notice = { tone: "failure", title, detail: adviceFor(failure) };
  showBadge("!", notice);
  if (needsSetup(failure)) return showSetup();
  if (failure.code === "unreadable" || !(await showNotice(tab, notice))) await explain(notice);
}

export async function showSetup() {
  const contexts = await chrome.runtime.getContexts({ documentUrls: [SETUP_PAGE] });
  const setupTabId = contexts[0]?.tabId;
  if (setupTabId === undefined) await chrome.tabs.create({ url: SETUP_PAGE });
  else await chrome.tabs.update(setupTabId, { active: true });
}

/** Where a notice cannot be put in the page, it hangs from the button. @param {Notice} notice */
async function explain({ title, detail = "" }) {
  const page = `/ui/explain.html?${new URLSearchParams({ title, detail })}`;
  await chrome.action.setPopup({ popup: page });
  try {
    await chrome.action.openPopup();
  } catch {
    await chrome.windows.create({ url: page, type: "popup", width: 400, height: 220 });
  } finally {
    await chrome.action.setPopup({ popup: "" });
  }
}
