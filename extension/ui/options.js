import { Failure } from "../shared/failure.js";
import { revoke, standingGrants } from "../shared/grants.js";
import { loadSettings, saveSettings } from "../shared/settings.js";
import { ALL_SITES, siteName } from "../shared/sites.js";
import { byId, callHost, element, say } from "./page.js";

const STATUS_RECHECK_MS = 2000;

const settings = await loadSettings();

for (const name of /** @type {const} */ (["frontMatter", "links", "images", "agents"])) {
  byId(name).checked = settings[name];
  byId(name).onchange = () => saveSettings({ [name]: byId(name).checked });
}

bindText("folder", async (folder) => {
  const { path, exists, inside } = await callHost("folder", { folder });
  byId("folders").replaceChildren(
    ...inside.map((/** @type {string} */ value) => element("option", { value })),
  );
  if (!folder) byId("folder").placeholder = path;
  return exists
    ? `Notes go to ${path}`
    : `${path} does not exist yet. It is made at the first save.`;
});
bindText("fileName", async (name) => `For example: ${await callHost("name", { name })}`);

byId("allSites").onchange = async () => {
  const permission = { origins: [ALL_SITES] };
  await (byId("allSites").checked
    ? chrome.permissions.request(permission)
    : chrome.permissions.remove(permission));
  await showAccess();
};
byId("change-shortcuts").onclick = () => {
  const { openShortcutSettings } = /** @type {any} */ (chrome.commands); // Firefox only
  return openShortcutSettings?.() ?? chrome.tabs.create({ url: "chrome://extensions/shortcuts" });
};

chrome.storage.local.onChanged.addListener(({ grants }) => grants && showAccess());
chrome.storage.session.onChanged.addListener(showReads);
chrome.permissions.onAdded.addListener(showAccess);
chrome.permissions.onRemoved.addListener(showAccess);
addEventListener("focus", showShortcuts);
await Promise.all([showAccess(), showReads(), showShortcuts(), showHost()]);

/**
 * Save a field as it is typed, with a line under it that says what will come of it.
 * @param {"folder" | "fileName"} name @param {(value: string) => Promise<string>} describe
 */
function bindText(name, describe) {
  const input = byId(name);
  const showResult = async () => {
    const { value } = input;
    const result = await describe(value).catch(Failure.from);
    if (value !== input.value) return;
    input.ariaInvalid = String(result instanceof Failure && result.code === "invalid_request");
    if (result instanceof Failure) say(byId(`${name}-result`), result.message, "failure");
    else say(byId(`${name}-result`), result);
  };
  input.value = settings[name];
  input.oninput = () => Promise.all([saveSettings({ [name]: input.value }), showResult()]);
  showResult();
}

async function showHost() {
  try {
    const { version, socket, problem } = await callHost("status");
    const agents = socket ? ` Agents connect at ${socket}` : "";
    if (problem) say(byId("host"), `Agents cannot connect. ${problem}`, "warning");
    else say(byId("host"), `The program, version ${version}, is running.${agents}`);
    if (!socket) setTimeout(showHost, STATUS_RECHECK_MS);
  } catch (error) {
    say(byId("host"), Failure.from(error).message, "failure");
    byId("setup").hidden = false;
  }
}

async function showAccess() {
  byId("allSites").checked = await chrome.permissions.contains({ origins: [ALL_SITES] });
  const rows = Object.entries(await standingGrants()).map(([origin, { grantedAt }]) => {
    const site = siteName(origin);
    const since = new Date(grantedAt).toLocaleDateString(undefined, { dateStyle: "medium" });
    const onclick = () => {
      byId("agents").focus(); // this button is about to go
      return revoke(origin);
    };
    const button = element("button", { onclick, ariaLabel: `Revoke ${site}` }, "Revoke");
    return element(
      "li",
      {},
      element("span", { title: site }, site),
      element("small", {}, `since ${since}`),
      button,
    );
  });
  byId("grants").replaceChildren(...rows);
}

async function showReads() {
  /** @type {{reads?: {url: string, at: number}[]}} */
  const { reads = [] } = await chrome.storage.session.get("reads");
  const rows = reads.map(({ url, at }) => {
    const time = new Date(at).toLocaleTimeString(undefined, { timeStyle: "short" });
    return element("li", {}, element("span", { title: url }, url), element("small", {}, time));
  });
  byId("reads").replaceChildren(...rows);
}

async function showShortcuts() {
  const order = Object.keys(chrome.runtime.getManifest().commands ?? {});
  const commands = await chrome.commands.getAll();
  commands.sort(
    (one, other) =>
      Number(!one.shortcut) - Number(!other.shortcut) ||
      order.indexOf(String(one.name)) - order.indexOf(String(other.name)),
  );
  const rows = commands.map(({ name, description, shortcut }) => {
    const label = name === "_execute_action" ? "Copy as Markdown" : String(description);
    const keys = shortcut ? element("kbd", {}, shortcut) : element("small", {}, "not set");
    return element("li", {}, element("span", {}, label), keys);
  });
  byId("shortcuts").replaceChildren(...rows);
}
