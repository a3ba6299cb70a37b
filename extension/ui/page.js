// What every page of ours needs.

import { unwrap } from "../shared/failure.js";

/** @param {string} id @returns {any} */
export function byId(id) {
  return document.getElementById(id);
}

/**
 * Strings become text nodes, so nothing from a web page is ever parsed as markup.
 * @param {string} name @param {object} properties @param {(Node | string)[]} children
 */
export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** @param {HTMLElement} place @param {string} text @param {Notice["tone"] | ""} [tone] */
export function say(place, text, tone = "") {
  place.textContent = text;
  place.dataset.tone = tone;
}

/** @param {string} method @param {object} [params] @returns {Promise<any>} */
export async function callBackground(method, params = {}) {
  return unwrap(await chrome.runtime.sendMessage({ method, params }));
}

/** @param {string} method @param {object} [params] */
export function callHost(method, params = {}) {
  return callBackground("host", { method, params });
}
