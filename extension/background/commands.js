// Everything that the person can ask for, by the button, a shortcut or a menu.

import { copy, copyElement, copyLink, copyPage, copyTabs } from "./copy.js";
import { startHost } from "./host.js";
import { openPreview } from "./previews.js";
import { reportFailure } from "./report.js";
import { save } from "./save.js";

/** @typedef {{tab: chrome.tabs.Tab, menu?: chrome.contextMenus.OnClickData}} Context */
/** @typedef {{title: string, contexts: string[], failed: string, run: (context: Context) => Promise<unknown>}} Command */

const IN_PAGE = ["page", "frame", "selection", "image"];
// A browser shows at most six entries on the button's own menu.
const ANYWHERE = [...IN_PAGE, "action"];
const NOT_COPIED = "Not copied";

/** @type {Record<string, Command>} */
const COMMANDS = {
  copy: { title: "Copy as Markdown", contexts: IN_PAGE, failed: NOT_COPIED, run: copy },
  "copy-link": {
    title: "Copy the linked page as Markdown",
    contexts: ["link"],
    failed: NOT_COPIED,
    run: copyLink,
  },
  "copy-page": {
    title: "Copy the whole page",
    contexts: ANYWHERE,
    failed: NOT_COPIED,
    run: copyPage,
  },
  pick: {
    title: "Pick an element to copy…",
    contexts: ANYWHERE,
    failed: NOT_COPIED,
    run: copyElement,
  },
  "copy-tabs": {
    title: "Copy all tabs of this window",
    contexts: ANYWHERE,
    failed: NOT_COPIED,
    run: copyTabs,
  },
  preview: {
    title: "Preview and edit…",
    contexts: ANYWHERE,
    failed: "No preview",
    run: openPreview,
  },
  save: {
    title: "Save as a file",
    contexts: ANYWHERE,
    failed: "Not saved",
    run: (context) => save(context, false),
  },
  "save-pictures": {
    title: "Save with pictures",
    contexts: ANYWHERE,
    failed: "Not saved",
    run: (context) => save(context, true),
  },
};

/** Nothing is awaited before `run`, which may need the person's gesture. @param {string} name @param {Context} context */
export function perform(name, context) {
  const { run, failed } = COMMANDS[name];
  startHost();
  run(context).catch((error) => reportFailure(context.tab, failed, error));
}

export function createMenus() {
  // An update and a browser's start can come together.
  return navigator.locks.request("menus", async () => {
    await chrome.contextMenus.removeAll();
    for (const [id, { title, contexts }] of Object.entries(COMMANDS)) {
      chrome.contextMenus.create({ id, title, contexts: /** @type {any} */ (contexts) });
    }
  });
}
