// Whether an agent may read an address: by a standing grant, or because the person says so now.

import { Failure } from "../shared/failure.js";
import { grant, releaseAccess, standingGrants } from "../shared/grants.js";
import { loadSettings } from "../shared/settings.js";
import { ask } from "./questions.js";

const ONCE_LASTS_MS = 5 * 60_000;
// With the next limit, this keeps an agent from wearing the person down with windows.
const NO_LASTS_MS = 10 * 60_000;
const MAX_OPEN_QUESTIONS = 3;

/** @type {Map<string, Promise<void>>} by origin */
const questions = new Map();
/** @type {Map<string, number>} when a "no" for an origin runs out */
const refusals = new Map();
/** @type {Map<string, ReturnType<typeof setTimeout>>} addresses that may be read one time */
const passes = new Map();

/** @returns {Promise<Record<string, import("../shared/grants.js").Grant>>} by origin */
export async function grantsInForce() {
  return (await loadSettings()).agents ? standingGrants() : {};
}

/**
 * Run `read` with the origins that it may read, asking first if need be.
 * @param {string} url
 * @param {AbortSignal} patience ends the wait for an answer; the question stays open
 * @param {(origins: string[]) => Promise<TabCapture>} read
 */
export async function withConsent(url, patience, read) {
  const { origin } = new URL(url);
  if (!(await loadSettings()).agents) {
    throw needsConsent("The person has turned off agents' access in the extension's options.");
  }
  if (!(await grantsInForce())[origin] && !passes.has(url)) await askAbout(url, patience);
  const granted = Object.keys(await grantsInForce());
  const once = granted.includes(origin) ? [] : [takePass(url)];
  try {
    const capture = await read([...granted, ...once]);
    // The grant may have been revoked during the read.
    const allowed = [...Object.keys(await grantsInForce()), ...once];
    if (!allowed.includes(new URL(capture.url).origin)) throw leftGrantedSites();
    return capture;
  } finally {
    if (once.length) await releaseUnlessPassed(origin);
  }
}

/** Where the tab went is not said: an address can hold a secret. */
export function leftGrantedSites() {
  return needsConsent(
    "The page is not on a site that the person has granted; it may have led to a sign-in page. " +
      "Ask them to open it, and read the address that they end up at.",
  );
}

/** @param {string} url @param {AbortSignal} patience */
async function askAbout(url, patience) {
  const { origin } = new URL(url);
  if (isRefused(origin)) return;
  if (!questions.has(origin)) {
    if (questions.size >= MAX_OPEN_QUESTIONS) {
      throw needsConsent("The person has other requests to answer first. Try again after those.");
    }
    const answered = ask({ kind: "agent", url }).then((answer) => record(url, answer));
    questions.set(
      origin,
      answered.finally(() => questions.delete(origin)),
    );
  }
  if (patience.aborted) return;
  const givenUp = new Promise((resolve) => patience.addEventListener("abort", resolve));
  await Promise.race([questions.get(origin), givenUp]);
}

/** @param {string} url @param {string} answer */
async function record(url, answer) {
  const { origin } = new URL(url);
  if (answer === "always") return grant(origin);
  if (answer === "once") {
    const expire = () => passes.delete(url) && releaseUnlessPassed(origin);
    passes.set(url, setTimeout(expire, ONCE_LASTS_MS));
  } else {
    refusals.set(origin, Date.now() + NO_LASTS_MS);
  }
}

/** @param {string} url @returns {string} its origin */
function takePass(url) {
  const { origin } = new URL(url);
  clearTimeout(passes.get(url));
  if (passes.delete(url)) return origin;
  if (isRefused(origin)) {
    throw needsConsent(`The person said no to reading ${origin}. Do not ask again for now.`);
  }
  throw needsConsent(
    `Reading ${origin} in the person's browser needs their consent, which the clipdown extension ` +
      "asks for in a window there. Try again once they have answered.",
  );
}

/** @param {string} origin */
function isRefused(origin) {
  return (refusals.get(origin) ?? 0) > Date.now();
}

/** @param {string} origin */
async function releaseUnlessPassed(origin) {
  const { hostname } = new URL(origin);
  if (![...passes.keys()].some((url) => new URL(url).hostname === hostname))
    await releaseAccess(origin);
}

/** @param {string} message */
function needsConsent(message) {
  return new Failure("consent_required", message);
}
