// What the options page sets.

const VERSION = 1;

const DEFAULTS = {
  frontMatter: false,
  links: true,
  images: true,
  folder: "", // the downloads folder
  fileName: "{title}",
  agents: true,
};

/** @typedef {typeof DEFAULTS} Settings */

/** @returns {Promise<Settings>} */
export async function loadSettings() {
  /** @type {{settings?: {version: number, values: Partial<Settings>}}} */
  const { settings } = await chrome.storage.local.get("settings");
  return { ...DEFAULTS, ...(settings?.version === VERSION ? settings.values : {}) };
}

/** @param {Partial<Settings>} changes */
export function saveSettings(changes) {
  return navigator.locks.request("settings", async () => {
    const values = { ...(await loadSettings()), ...changes };
    await chrome.storage.local.set({ settings: { version: VERSION, values } });
  });
}
