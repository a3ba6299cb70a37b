"""Small pages whose content comes late, one for each way that it can."""

import json
import threading
import time
from collections import Counter
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from tests.support.server import Reply

INTRODUCTION = (
    "<h1>Harbour notes</h1><p>These notes are kept by the harbour master, who writes down what "
    "the gauge says each morning and what the weather did to it overnight.</p>"
)
# `add` appends a paragraph, `get` fetches one, and `sleep` is a timer.
_TOOLS = """<script>
const out = document.querySelector("main");
const add = (text, to = out) =>
  to.append(Object.assign(document.createElement("p"), {textContent: text}));
const get = (text, ms = 30) => fetch(`/say?text=${text}&ms=${ms}`).then((r) => r.text());
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
</script>"""
LAST = "The last word has come."


@dataclass(frozen=True)
class Late:
    script: str
    content: tuple[str, ...] = (LAST,)
    body: str = ""


def _parts(count):
    return tuple(f"Part {number} is here." for number in range(count))


LATE = {
    "chained requests": Late(
        "let text = ''; for (const word of LAST.split(' ')) text += await get(word, 40) + ' ';"
        "add(text);"
    ),
    "repeated requests": Late(
        "for (let part; part = await (await fetch('/next', {method: 'POST'})).text();) add(part);",
        _parts(8),
    ),
    "a job that is polled": Late(
        """const timer = setInterval(async () => {
          const job = await (await fetch('/job')).json();
          if (job.status === 'done') { clearInterval(timer); add(job.text); }
        }, 100);"""
    ),
    "a slow answer": Late("add(await get(LAST, 900));"),
    "XMLHttpRequest": Late(
        "const x = new XMLHttpRequest(); x.onload = () => add(x.responseText);"
        "x.open('GET', `/say?ms=200&text=${LAST}`); x.send();"
    ),
    "a late module": Late("await sleep(300); add((await import('/late.js')).text);"),
    "a timer": Late("setTimeout(() => add(LAST), 4000);"),
    "timers between requests": Late(
        "await sleep(1500); await get('a'); await sleep(1500); add(await get(LAST));"
    ),
    "a debounce that reads the time": Late(
        "const due = Date.now() + 2000; while (new Date() < due) await sleep(50); add(LAST);"
    ),
    "a worker that computes": Late(
        """const code = `onmessage = ({data}) => {
          for (const end = Date.now() + 500; Date.now() < end;); postMessage(data); }`;
        const worker = new Worker(URL.createObjectURL(new Blob([code])));
        const giveUp = setTimeout(() => worker.terminate(), 2500);
        worker.onmessage = ({data}) => { clearTimeout(giveUp); add(data); };
        worker.postMessage(LAST);"""
    ),
    "a worker that waits and fetches": Late(
        "new Worker('/worker.js').onmessage = ({data}) => add(data);"
    ),
    "text typed by a timer": Late(
        "add(''); const line = out.lastChild;"
        "for (const letter of `${'Slowly, '.repeat(40)}${LAST}`) "
        "{ line.append(letter); await sleep(40); }"
    ),
    "text typed frame by frame": Late(
        "add(''); const line = out.lastChild; for (const letter of LAST) "
        "{ line.append(letter); await new Promise(requestAnimationFrame); }"
    ),
    "a streamed response": Late(
        "const reader = (await fetch('/stream')).body"
        ".pipeThrough(new TextDecoderStream()).getReader();"
        "for (let piece; !(piece = await reader.read()).done;) "
        "add(piece.value.replaceAll('data: ', ''));",
        _parts(4),
    ),
    "server-sent events": Late(
        "const source = new EventSource('/stream'); source.onmessage = ({data}) => add(data);"
        "source.onerror = () => source.close();",
        _parts(4),
    ),
    "a skeleton": Late(
        "await sleep(9000); document.querySelector('.x1').remove(); add(LAST);",
        body="<style>@keyframes k { to { opacity: .5 } } "
        ".x1 { height: 90px; animation: k 1s infinite }"
        "</style><div class=x1></div>",
    ),
    "a transition's end": Late(
        "const box = document.querySelector('b'); box.ontransitionend = () => add(LAST);"
        "box.offsetTop; box.style.color = 'red';",
        body="<b style='transition: color 3s'></b>",
    ),
    "work in slices": Late(
        """const {port1, port2} = new MessageChannel(); let left = 80;
        port1.onmessage = () => {
          for (const end = performance.now() + 5; performance.now() < end;);
          if (left--) port2.postMessage(0); else add(LAST);
        }; port2.postMessage(0);"""
    ),
    "a database": Late(
        """const opening = indexedDB.open('notes');
        opening.onupgradeneeded = () => opening.result.createObjectStore('all').put(LAST, 1);
        opening.onsuccess = () => {
          opening.result.transaction('all').objectStore('all').get(1).onsuccess =
            (e) => add(e.target.result);
        };"""
    ),
    "a redirect by script": Late("await sleep(1000); location.href = '/arrived';"),
    "a redirect by a late refresh": Late(
        "", body="<meta http-equiv=refresh content='2; url=/arrived'>"
    ),
    "a hash route": Late(
        "onhashchange = async () => add(await get(LAST));"
        "await sleep(200); location.hash = '/notes';"
    ),
    "a section that loads when seen": Late(
        """for (const [at, box] of document.querySelectorAll('section').entries()) {
          const watcher = new IntersectionObserver(async ([{isIntersecting}]) => {
            if (!isIntersecting) return;
            watcher.disconnect(); add(await get(`Part ${at} is here.`), box);
          });
          watcher.observe(box);
        }""",
        _parts(5),
        "<section style='min-height: 100vh'></section>" * 5,
    ),
    "a debounced scroll handler": Late(
        """let timer, done; onscroll = () => { clearTimeout(timer); timer = setTimeout(() => {
          if (scrollY > 1000 && scrollY < 4000 && !done) { done = true; add(LAST); } }, 200); };""",
        body="<div style='height: 9000px'></div>",
    ),
    "a feed with an end": Late(
        """let next = 0, busy; const more = async () => {
          if (busy || next > 11 || scrollY + innerHeight < document.body.scrollHeight - 50) return;
          busy = true; add(await get(`Part ${next++} is here.`, 5));
          out.lastChild.style.height = '2000px'; busy = false;
        }; onscroll = more; more();""",
        _parts(12),
    ),
}


def page(body="", script="", *, introduced=True):
    """With its introduction a page looks finished from the start; without, it is an empty shell."""
    return (
        f"<!doctype html><meta charset=utf-8><title>Harbour notes</title>"
        f"<main>{INTRODUCTION if introduced else ''}{body}</main>{_TOOLS}"
        f"<script type=module>const LAST = {json.dumps(LAST)}; {script}</script>"
    )


def serve_late(server, name, *, introduced):
    """Serve one of the pages, afresh, and return its URL."""
    serve_routes(server)
    return server.add("/late", page(LATE[name].body, LATE[name].script, introduced=introduced))


def serve_routes(server):
    """What the pages' scripts ask for."""
    asked = Counter()
    first_asked = {}
    lock = threading.Lock()

    def say(handler):
        query = dict(parse_qsl(urlsplit(handler.path).query))
        server.closing.wait(int(query.get("ms", 0)) / 1000)
        return Reply(query.get("text", ""), type="text/plain")

    def next_part(_):
        with lock:
            asked["next"] += 1
            return "".join(_parts(8)[asked["next"] - 1 : asked["next"]])

    def job(_):
        is_done = time.monotonic() - first_asked.setdefault("job", time.monotonic()) > 0.8
        state = {"status": "done", "text": LAST} if is_done else {"status": "pending"}
        return Reply(json.dumps(state), type="application/json")

    def stream(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
        for part in _parts(4):
            handler.wfile.write(f"data: {part}\n\n".encode())
            server.closing.wait(0.25)

    def script(code):
        return Reply(code, type="text/javascript")

    server.routes |= {
        "/say": say,
        "/next": next_part,
        "/job": job,
        "/stream": stream,
        "/late.js": script(f"export const text = {json.dumps(LAST)};"),
        "/worker.js": script(
            "setTimeout(async () => "
            f"postMessage(await (await fetch('/say?ms=200&text={LAST}')).text()), 1500);"
        ),
        "/arrived": f"<h1>Harbour notes</h1><p>{LAST}</p>",
    }
