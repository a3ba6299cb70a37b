// Addresses, and the browser's own permission to reach them.

export const ALL_SITES = "*://*/*";

/** @param {string | undefined} url @returns {string | null} the origin of an http(s) address */
export function originOf(url) {
  const parsed = URL.parse(url ?? "");
  return parsed && /^https?:$/.test(parsed.protocol) ? parsed.origin : null;
}

/** The narrowest permission that covers `url`. Firefox's patterns have no ports. @param {string} url */
export function patternFor(url) {
  const { protocol, hostname } = new URL(url);
  return `${protocol}//${hostname}/*`;
}

/** @param {string} url */
export function hasAccess(url) {
  return chrome.permissions.contains({ origins: [patternFor(url)] });
}

/** How a site is named to the person: plain http stays visible. @param {string} url */
export function siteName(url) {
  return new URL(url).origin.replace(/^https:\/\//, "");
}
