import { ALL_SITES, patternFor, siteName } from "../shared/sites.js";
import { byId, callBackground } from "./page.js";

// The window appears unasked, so a click or a key that was meant for another must not say yes.
const ARMING_MS = 700;

const id = location.hash.slice(1);
/** @type {import("../background/questions.js").Question | null} */
const question = await callBackground("question", { id });
if (question) show(question);
else close();

/** @param {import("../background/questions.js").Question} question */
function show(question) {
  const addresses = question.kind === "agent" ? [question.url] : question.origins;
  byId("site").textContent = siteName(addresses[0]);
  byId(question.kind).querySelector(".address").textContent =
    question.kind === "agent" ? question.url : addresses.map(siteName).join("\n");
  byId(question.kind).hidden = false;

  /** @type {HTMLButtonElement[]} */
  const [no, ...yeses] = byId(question.kind).querySelectorAll("button");
  no.focus();
  no.onclick = () => answer("no");
  addEventListener("keydown", ({ key }) => key === "Escape" && answer("no"));
  for (const yes of yeses) {
    const origins = yes.value === "all" ? [ALL_SITES] : addresses.map(patternFor);
    yes.onclick = async () => {
      if (await chrome.permissions.request({ origins })) await answer(yes.value);
    };
    setTimeout(() => yes.removeAttribute("disabled"), ARMING_MS);
  }
}

/** @param {string} answer */
async function answer(answer) {
  await callBackground("answer", { id, answer });
  close();
}
