// The captures behind open previews. They are kept in memory only, until their tab closes.

import { Failure } from "../shared/failure.js";
import { captureTab } from "./capture.js";
import { convert } from "./convert.js";
import { captureChoice } from "./copy.js";
import { saveNote } from "./save.js";

/** @typedef {"selection" | "main" | "page"} Scope */
/** @typedef {{source: chrome.tabs.Tab, captures: Partial<Record<Scope, TabCapture>>, tabId?: number}} Preview */

/** @type {Map<string, Preview>} */
const previews = new Map();

chrome.tabs.onRemoved.addListener((tabId) => {
  for (const [id, preview] of previews) if (preview.tabId === tabId) previews.delete(id);
});

/** @param {import("./commands.js").Context} context */
export async function openPreview(context) {
  const source = context.tab;
  const choice = await captureChoice(context);
  // What would be refused is refused here, in the page, as for a copy.
  await convert(choice, { scope: "page" });
  // A selection can come from a page that cannot be captured whole.
  const page = choice.excerpt
    ? await captureTab(source, { target: "page" }).catch(() => undefined)
    : choice;
  /** @type {Preview} */
  const preview = {
    source,
    captures: { selection: choice.excerpt ? choice : undefined, main: page, page },
  };
  const id = crypto.randomUUID();
  previews.set(id, preview);
  const url = chrome.runtime.getURL(`ui/preview.html?id=${id}`);
  // Chromium opens no extension page in a private window.
  const place = source.incognito
    ? {}
    : { windowId: source.windowId, index: source.index + 1, openerTabId: source.id };
  preview.tabId = (await chrome.tabs.create({ url, ...place })).id;
}

/** What the preview's page calls. */
export const previewMethods = {
  /** @param {{id: string}} params */
  scopes: ({ id }) =>
    Object.entries(find(id).captures).flatMap(([scope, capture]) => (capture ? [scope] : [])),
  /** @param {{id: string, scope: Scope}} params */
  document: ({ id, scope }) =>
    convert(/** @type {TabCapture} */ (find(id).captures[scope]), {
      scope: scope === "page" ? "page" : "main",
    }),
  /** @param {{id: string, document: MarkdownDocument, withPictures: boolean}} params */
  save: ({ id, document, withPictures }) =>
    saveNote(document, withPictures ? find(id).source : null),
};

/** @param {string} id */
function find(id) {
  const preview = previews.get(id);
  if (preview) return preview;
  throw new Failure(
    "expired",
    "This preview's page is no longer kept. Open it again from the page.",
  );
}
