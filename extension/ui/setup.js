import { Failure } from "../shared/failure.js";
import { byId, callHost } from "./page.js";

const RECHECK_MS = 2000;

// `clipdown install` writes the command that runs it into the folder that it prepares.
const installation = await (await fetch("../installation.json")).json();

byId("copy").onclick = async () => {
  await navigator.clipboard.writeText(byId("command").textContent);
  byId("copy").textContent = "Copied";
};
byId("reload").onclick = () => chrome.runtime.reload();
await check();

async function check() {
  const failure = await callHost("status").then(() => null, Failure.from);
  byId("ready").hidden = Boolean(failure);
  byId("fix").hidden = byId("more").hidden = !failure;
  if (!failure) return write("title", "clipdown is ready");
  const [title, cause] = wordsFor(failure);
  write("title", title);
  write("cause", `${cause} Run this in a terminal:`);
  write("command", failure.details.command ?? installation.command);
  byId("reloading").hidden = failure.code !== "protocol_mismatch";
  byId("waiting").hidden = !byId("reloading").hidden;
  setTimeout(check, RECHECK_MS);
}

/** @param {Failure} failure */
function wordsFor({ code, message, details }) {
  if (code === "host_missing") {
    return [
      "One more step",
      "Pages are converted by the clipdown program on your own computer, and this browser cannot find it yet.",
    ];
  }
  if (code === "protocol_mismatch") {
    const ours = chrome.runtime.getManifest().version;
    return [
      "The extension and the program do not match",
      `This extension is version ${ours} and the program is version ${details.version}, and they speak different protocols.`,
    ];
  }
  const reason = details.reason ? ` The browser says: “${details.reason}”` : "";
  return [
    "The clipdown program needs repair",
    `${message} It may have been moved or removed.${reason}`,
  ];
}

/** Only on a change, so that a selection or a screen reader is not disturbed. @param {string} id @param {string} text */
function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}
