// From a capture to Markdown, by the host and with the person's settings.

import { loadSettings } from "../shared/settings.js";
import { callHost } from "./host.js";

let settings = loadSettings();
chrome.storage.local.onChanged.addListener(() => {
  settings = loadSettings();
});

/**
 * @param {TabCapture} capture
 * @param {{scope?: "main" | "page", images?: boolean}} [overrides]
 * @returns {Promise<MarkdownDocument>}
 */
export async function convert(capture, overrides) {
  const { frontMatter, links, images } = await settings;
  const options = { links, images, front_matter: frontMatter, ...overrides };
  return callHost("convert", { capture, options });
}
