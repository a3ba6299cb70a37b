import { Failure } from "../shared/failure.js";
import { adviceFor, counted, sizeInWords } from "../shared/wording.js";
import { byId, callBackground, callHost, element, say } from "./page.js";
import { rebuild } from "./rendered.js";

const TYPING_PAUSE_MS = 150;

const id = new URLSearchParams(location.search).get("id");
const source = byId("source");
/** @type {Map<string, MarkdownDocument>} by scope, with the person's edits */
const documents = new Map();
/** @type {Set<MarkdownDocument>} edited, and neither copied nor saved since */
const unkept = new Set();
/** @type {MarkdownDocument | undefined} */
let shown;
let withPictures = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let typingTimer;

byId("scope").onchange = reporting(showScope);
byId("view").onchange = () => {
  byId("panes").dataset.view = chosen("view");
};
byId("copy").onclick = reporting(copy);
byId("save").onclick = reporting(() => save(false));
byId("save-pictures").onclick = reporting(() => save(true));
byId("show-pictures").onclick = reporting(() => {
  withPictures = true;
  return render();
});
source.oninput = () => {
  if (!shown) return;
  shown.markdown = source.value;
  unkept.add(shown);
  say(byId("status"), "Edited");
  clearTimeout(typingTimer);
  typingTimer = setTimeout(reporting(render), TYPING_PAUSE_MS);
};
addEventListener("keydown", (event) => {
  const button = { Enter: "copy", s: "save" }[event.key];
  if (!button || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  byId(button).click();
});
addEventListener("beforeunload", (event) => unkept.size && event.preventDefault());

await reporting(async () => {
  /** @type {string[]} */
  const scopes = await callBackground("scopes", { id });
  for (const input of byId("scope").elements) {
    input.parentElement.hidden = !scopes.includes(input.value);
    input.checked = input.value === scopes[0];
  }
  await showScope();
})();

async function showScope() {
  const scope = chosen("scope");
  try {
    if (!documents.has(scope))
      documents.set(scope, await callBackground("document", { id, scope }));
  } finally {
    if (scope === chosen("scope")) await show(documents.get(scope));
  }
}

/** @param {MarkdownDocument | undefined} converted */
async function show(converted) {
  shown = converted;
  source.value = shown?.markdown ?? "";
  source.readOnly = !shown;
  for (const button of ["copy", "save", "save-pictures"]) byId(button).disabled = !shown;
  if (shown?.title) document.title = `${shown.title} – clipdown`;
  say(byId("status"), shown?.warnings.join(" ") ?? "", "warning");
  await render();
}

async function render() {
  const markdown = source.value;
  const { html, front_matter, ...size } = await callHost("render", { markdown });
  if (markdown !== source.value) return;
  if (shown) Object.assign(shown, size);
  const { content, held } = rebuild(html, withPictures);
  if (front_matter) content.prepend(element("pre", { className: "front-matter" }, front_matter));
  byId("rendered").replaceChildren(content);
  byId("size").textContent = sizeInWords(size);
  byId("show-pictures").textContent = `Load ${counted(held, "picture")} from the web`;
  byId("show-pictures").hidden = !held;
}

async function copy() {
  const copied = /** @type {MarkdownDocument} */ (shown);
  await navigator.clipboard.writeText(copied.markdown);
  unkept.delete(copied);
  say(byId("status"), "Copied", "done");
}

/** @param {boolean} withPictures */
async function save(withPictures) {
  const saved = /** @type {MarkdownDocument} */ (shown);
  say(byId("status"), "Saving…");
  /** @type {Notice} */
  const {
    tone,
    title,
    detail = "",
  } = await callBackground("save", { id, document: saved, withPictures });
  unkept.delete(saved);
  say(byId("status"), `${title}: ${detail.replaceAll("\n", " · ")}`, tone);
}

/** @param {string} group @returns {string} */
function chosen(group) {
  return byId(group).querySelector(":checked").value;
}

/** `action`, with its failure shown in the status line. @param {() => Promise<unknown>} action */
function reporting(action) {
  return () =>
    action().catch((error) => say(byId("status"), adviceFor(Failure.from(error)), "failure"));
}
