// Saving a note, which the host writes, with pictures whose bytes come from the browser.

import "../page/snapshot.js";
import { loadSettings } from "../shared/settings.js";
import { hasAccess, originOf } from "../shared/sites.js";
import { counted } from "../shared/wording.js";
import { convert } from "./convert.js";
import { captureChoice } from "./copy.js";
import { callHost } from "./host.js";
import { ask } from "./questions.js";
import { report } from "./report.js";
import { runInTab } from "./tab.js";

/** @param {import("./commands.js").Context} context @param {boolean} withPictures */
export async function save(context, withPictures) {
  const { tab } = context;
  const document = await convert(
    await captureChoice(context),
    withPictures ? { images: true } : {},
  );
  if (withPictures) await report(tab, "…", { tone: "busy", title: "Saving with pictures…" });
  await report(tab, "✓", await saveNote(document, withPictures ? tab : null));
}

/**
 * @param {MarkdownDocument} document
 * @param {chrome.tabs.Tab | null} source the tab that shows its pictures, if they are wanted
 * @returns {Promise<Notice>}
 */
export async function saveNote(document, source) {
  const { folder, fileName } = await loadSettings();
  const pictures = source && (await loadPictures(document, source));
  const note = await callHost("save", { document, pictures, folder, name: fileName });
  const warnings = [...document.warnings];
  if (note.failed)
    warnings.push(`${counted(note.failed, "picture")} could not be read and stayed on the web.`);
  return {
    tone: warnings.length ? "warning" : "done",
    title: source ? `Saved with ${counted(note.pictures, "picture")}` : "Saved",
    detail: [note.path, ...warnings].join("\n"),
  };
}

/** As the page first, which needs no permission; then as the extension, asking for what is left. @param {MarkdownDocument} document @param {chrome.tabs.Tab} tab */
async function loadPictures({ markdown, url: pageUrl }, tab) {
  /** @type {string[]} */
  const urls = await callHost("pictures", { markdown });
  const isForeign = (/** @type {string} */ url) =>
    ![null, originOf(pageUrl ?? "")].includes(originOf(url));
  // The page cannot send another site's cookies, and might be given a stand-in picture.
  const pictures = await loadAsExtension(urls.filter(isForeign));
  const missing = () => urls.filter((url) => !pictures[url]);
  Object.assign(pictures, await loadAsPage(missing(), tab));
  const origins = [];
  for (const origin of new Set(missing().filter(isForeign).map(originOf))) {
    if (origin && !(await hasAccess(origin))) origins.push(origin);
  }
  if (origins.length) await ask({ kind: "pictures", origins });
  return Object.assign(pictures, await loadAsExtension(missing()));
}

/** @param {string[]} urls @param {chrome.tabs.Tab} tab @returns {Promise<Resources>} */
function loadAsPage(urls, tab) {
  // The tab may have closed since a preview was opened from it.
  return runInTab(tab, ["page/snapshot.js"], (urls) => clipdownSnapshot.load(urls), urls).catch(
    () => ({}),
  );
}

/** @param {string[]} urls @returns {Promise<Resources>} */
async function loadAsExtension(urls) {
  const permitted = await Promise.all(urls.map((url) => originOf(url) && hasAccess(url)));
  return clipdownSnapshot.load(urls.filter((_, index) => permitted[index]));
}
