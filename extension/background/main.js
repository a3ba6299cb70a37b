// Where the browser's events come in. Listeners must be added at once, at every start.

import { Failure, outcomeOf } from "../shared/failure.js";
import { dropWithdrawnGrants } from "../shared/grants.js";
import { loadSettings } from "../shared/settings.js";
import { agentMethods } from "./agents.js";
import { createMenus, perform } from "./commands.js";
import { callHost, needsSetup, offerToHost, startHost } from "./host.js";
import { previewMethods } from "./previews.js";
import { questionMethods } from "./questions.js";
import { showSetup } from "./report.js";

/** @type {Record<string, (params: any) => unknown>} what our own pages may call */
const pageMethods = {
  ...previewMethods,
  ...questionMethods,
  host: ({ method, params }) => callHost(method, params),
};

offerToHost(agentMethods);

chrome.action.onClicked.addListener((tab) => perform("copy", { tab }));
chrome.commands.onCommand.addListener((name, tab) => tab && perform(name, { tab }));
chrome.contextMenus.onClicked.addListener(
  (menu, tab) => tab && perform(String(menu.menuItemId), { tab, menu }),
);

chrome.runtime.onMessage.addListener(({ method, params }, sender, reply) => {
  if (!sender.url?.startsWith(chrome.runtime.getURL("ui/")) || !Object.hasOwn(pageMethods, method))
    return false;
  outcomeOf(() => pageMethods[method](params)).then(reply);
  return true;
});

chrome.permissions.onRemoved.addListener(dropWithdrawnGrants);

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await createMenus();
  if (reason !== "install") return;
  const failure = await callHost("status").then(() => null, Failure.from);
  if (failure && needsSetup(failure)) await showSetup();
});
// Listening is also what makes the browser run this script when it starts.
chrome.runtime.onStartup.addListener(createMenus);

// Agents can reach the tabs only while the host runs.
loadSettings().then(({ agents }) => agents && startHost());
