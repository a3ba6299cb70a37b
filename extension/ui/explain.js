import { byId } from "./page.js";

for (const [name, text] of new URLSearchParams(location.search)) byId(name).textContent = text;
