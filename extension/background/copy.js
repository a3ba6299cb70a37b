// The commands that end on the clipboard.

import { Failure } from "../shared/failure.js";
import { ALL_SITES, hasAccess, originOf, patternFor, siteName } from "../shared/sites.js";
import { adviceFor, counted, sizeInWords } from "../shared/wording.js";
import { captureTab, complete, glance } from "./capture.js";
import { prepareClipboard, writeClipboard } from "./clipboard.js";
import { convert } from "./convert.js";
import { needsSetup } from "./host.js";
import { ask } from "./questions.js";
import { readInBackground } from "./reading.js";
import { report, showBadge } from "./report.js";
import { isAsleep, runInTab } from "./tab.js";

const LOAD_SECONDS = 30;
const SLOW_MS = 300;
const TABS_AT_ONCE = 4;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });

/** @typedef {import("./commands.js").Context} Context */

let copiesStarted = 0;
let copyOnClipboard = 0;

/** The selection if there is one, or else the page's main content. @param {Context} context */
export function copy(context) {
  return copying(context, async () => {
    /** @type {CaptureRequest} */
    const request = { target: "selection" };
    const glanced = await (context.menu ? captureChoice(context) : glance(context.tab, request));
    // The host converts while the page is searched for more, as there is seldom any.
    const early = convert(glanced);
    early.catch(() => {}); // it is awaited below if it counts
    const whole = context.menu ? glanced : await complete(context.tab, request, glanced);
    const document = await (whole === glanced ? early : convert(whole));
    return [whole.excerpt ? "Copied the selection" : "Copied as Markdown", document];
  });
}

/** @param {Context} context */
export function copyPage(context) {
  return copying(context, async () => {
    const capture = await captureTab(context.tab, { target: "page" });
    return ["Copied the whole page", await convert(capture, { scope: "page" })];
  });
}

/** @param {Context} context */
export async function copyElement(context) {
  const files = ["page/overlay.js", "page/picker.js"];
  const picked = await runInTab(context.tab, files, () => clipdownPicker.pick(), null).catch(
    (failure) => {
      if (failure.code !== "navigated") throw failure; // leaving the page is a way to give up
    },
  );
  if (!picked) return;
  return copying(context, async () => {
    const capture = await captureTab(context.tab, { target: "picked" });
    return ["Copied the element", await convert(capture)];
  });
}

/** @param {Context} context */
export async function copyLink(context) {
  const url = context.menu?.linkUrl ?? (await runInTab(context.tab, [], linkPointedAt, null));
  if (!originOf(url))
    throw new Failure("no_link", "Point at an http or https link, and try again.");
  // Finding the link for a shortcut has used up the gesture, so that needs a window to click in.
  if (!context.menu && !(await hasAccess(url))) await ask({ kind: "link", origins: [url] });
  if (context.menu) await requestAccess(patternFor(url), siteName(url));
  else if (!(await hasAccess(url))) return;
  return copying(context, async () => {
    await report(context.tab, "…", { tone: "busy", title: `Reading ${siteName(url)}…` });
    return ["Copied the linked page", await convert(await readUnseen(url, context.tab))];
  });
}

/** @param {Context} context */
export async function copyTabs(context) {
  await requestAccess(ALL_SITES, "all sites");
  return copying(context, async () => {
    const all = await chrome.tabs.query({ windowId: context.tab.windowId });
    const tabs = all.filter((tab) => originOf(tab.url));
    if (!tabs.length) throw new Failure("unreadable", "This window has no web pages. Open one.");
    await report(context.tab, "…", {
      tone: "busy",
      title: `Reading ${counted(tabs.length, "tab")}…`,
    });
    const outcomes = await convertTabs(tabs);
    const documents = outcomes.filter((each) => !(each instanceof Failure));
    const fatal = outcomes.find((each) => each instanceof Failure && needsSetup(each));
    if (fatal || !documents.length) throw fatal ?? outcomes[0];
    const skipped = outcomes.flatMap((each, index) =>
      each instanceof Failure ? [`Left out “${tabs[index].title}”: ${adviceFor(each)}`] : [],
    );
    const share = skipped.length ? `${documents.length} of ` : "";
    return [
      `Copied ${share}${counted(tabs.length, "tab")}`,
      joined(/** @type {any} */ (documents), skipped),
    ];
  });
}

/** What the person means by "this": their selection, or else the page. @param {Context} context */
export async function captureChoice({ tab, menu }) {
  const text = menu?.selectionText;
  try {
    const frameId = text ? menu.frameId : 0;
    const capture = await captureTab({ ...tab, frameId }, { target: "selection" });
    if (capture.excerpt || !text) return capture;
  } catch (error) {
    if (!text) throw error;
  }
  // The selection is in a page or a frame that we may not enter, but the menu knows its words.
  return { url: menu.frameUrl ?? menu.pageUrl ?? "", type: "text/plain", text, excerpt: true };
}

/**
 * @param {Context} context
 * @param {() => Promise<[string, MarkdownDocument]>} produce a title for the notice, and the text
 */
async function copying({ tab }, produce) {
  const turn = ++copiesStarted;
  prepareClipboard();
  const slow = setTimeout(() => showBadge("…", { tone: "busy", title: "Copying…" }), SLOW_MS);
  const [title, document] = await produce().finally(() => clearTimeout(slow));
  // A slow page must not replace what the person has copied since.
  if (turn < copyOnClipboard) return;
  copyOnClipboard = turn;
  await writeClipboard(document.markdown);
  await report(tab, COMPACT.format(document.word_count), {
    tone: document.warnings.length ? "warning" : "done",
    title,
    detail: [sizeInWords(document), ...document.warnings].join("\n"),
  });
}

/** Browsers allow this only before the first `await` after a click. @param {string} pattern @param {string} name */
async function requestAccess(pattern, name) {
  if (await chrome.permissions.request({ origins: [pattern] })) return;
  throw new Failure("no_access", `This needs access to ${name}. Try again and allow it.`);
}

/** Runs in the page. The link under the pointer, or else the one that has the focus. */
function linkPointedAt() {
  const link = document.querySelector("a[href]:hover") ?? document.querySelector("a[href]:focus");
  return link instanceof HTMLAnchorElement ? link.href : "";
}

/** @param {string} url @param {chrome.tabs.Tab} beside */
function readUnseen(url, beside) {
  return readInBackground(url, {
    beside,
    seconds: LOAD_SECONDS,
    mayRead: hasAccess,
    leftSite: () =>
      new Failure("no_access", "The link leads on to another site. Open it and copy it there."),
  });
}

/** @param {chrome.tabs.Tab[]} tabs @returns {Promise<(MarkdownDocument | Failure)[]>} */
async function convertTabs(tabs) {
  /** @type {(MarkdownDocument | Failure)[]} */
  const outcomes = [];
  const queue = tabs.entries();
  const work = async () => {
    for (const [index, tab] of queue) {
      const capture = isAsleep(tab)
        ? readUnseen(String(tab.url), tab)
        : captureTab(tab, { target: "page" });
      outcomes[index] = await capture.then(convert).catch(Failure.from);
    }
  };
  await Promise.all(Array.from({ length: TABS_AT_ONCE }, work));
  return outcomes;
}

/** @param {MarkdownDocument[]} documents @param {string[]} skipped @returns {MarkdownDocument} */
function joined(documents, skipped) {
  const parts = documents.map(({ markdown, url }) => `${markdown.trimEnd()}\n\nSource: <${url}>\n`);
  return {
    url: null,
    title: null,
    markdown: parts.join("\n---\n\n"),
    word_count: documents.reduce((sum, each) => sum + each.word_count, 0),
    tokens: documents.reduce((sum, each) => sum + each.tokens, 0),
    warnings: [...skipped, ...documents.flatMap((each) => each.warnings)],
  };
}
