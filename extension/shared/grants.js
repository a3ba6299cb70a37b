// The sites that agents may read. The browser's permission for a site is needed too, but is
// never enough: the person also gives it for other things, such as copying all tabs.

import { ALL_SITES, hasAccess, patternFor } from "./sites.js";

const VERSION = 1;

/** @typedef {{grantedAt: number}} Grant */

/** @returns {Promise<Record<string, Grant>>} by origin, leaving out what the browser withdrew */
export async function standingGrants() {
  const entries = Object.entries(await stored());
  const usable = await Promise.all(entries.map(([origin]) => hasAccess(origin)));
  return Object.fromEntries(entries.filter((_, index) => usable[index]));
}

/** @param {string} origin */
export function grant(origin) {
  return update((sites) => {
    sites[origin] = { grantedAt: Date.now() };
  });
}

/** @param {string} origin */
export async function revoke(origin) {
  await update((sites) => delete sites[origin]);
  await releaseAccess(origin);
}

/** Forget the grants whose permission the person withdrew, so that they cannot come back with it. */
export function dropWithdrawnGrants() {
  return update(async (sites) => {
    const standing = await standingGrants();
    for (const origin of Object.keys(sites)) if (!standing[origin]) delete sites[origin];
  });
}

/** Give the browser's permission for a site back, unless something else rests on it. @param {string} origin */
export async function releaseAccess(origin) {
  const pattern = patternFor(origin);
  const needed = Object.keys(await stored()).some((other) => patternFor(other) === pattern);
  if (needed || (await chrome.permissions.contains({ origins: [ALL_SITES] }))) return;
  await chrome.permissions.remove({ origins: [pattern] });
}

/** @returns {Promise<Record<string, Grant>>} nothing, when another version wrote them */
async function stored() {
  /** @type {{grants?: {version: number, sites: Record<string, Grant>}}} */
  const { grants } = await chrome.storage.local.get("grants");
  return grants?.version === VERSION ? grants.sites : {};
}

/** @param {(sites: Record<string, Grant>) => unknown} change */
function update(change) {
  return navigator.locks.request("grants", async () => {
    const sites = await stored();
    await change(sites);
    await chrome.storage.local.set({ grants: { version: VERSION, sites } });
  });
}
