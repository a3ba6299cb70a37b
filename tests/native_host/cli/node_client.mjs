// An agent in Node. Arguments: the port and a URL. The token comes on stdin.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import WebSocket from "ws";

const [port, url] = process.argv.slice(2);
const address = `ws://127.0.0.1:${port}/`;
const headers = { Authorization: `Bearer ${readFileSync(0, "utf8")}` };

/** @param {object} options */
async function refusal(options) {
  const [request, response] = await once(new WebSocket(address, options), "unexpected-response");
  request.destroy();
  return response.statusCode;
}

const refusals = {
  "no token": await refusal({}),
  "web page": await refusal({ headers, origin: "https://example.com" }),
  "foreign host": await refusal({ headers: { ...headers, Host: "example.com" } }),
};

const socket = new WebSocket(address, { headers });
await once(socket, "open");
const batch = [url, `${url}missing`].map((url, id) => ({
  jsonrpc: "2.0",
  id,
  method: "read",
  params: { url },
}));
socket.send(JSON.stringify(batch));
const [replies] = await once(socket, "message");
socket.close();
console.log(JSON.stringify({ refusals, replies: JSON.parse(replies) }));
