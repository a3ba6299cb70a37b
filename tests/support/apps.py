"""Real applications from npm, served by a test server. Their sources are in tests/apps."""

import json
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from tests.support.server import Reply

ROOT = Path(__file__).parents[2]
SOURCES = ROOT / "tests" / "apps"
PACKAGES = ROOT / "node_modules"
LATENCY = 0.03  # of every API answer

TITLE = "Why the tide is late"
PARAGRAPHS = [
    "The moon crosses the sky fifty minutes later each day, and the tide keeps the moon's hours.",
    "In a narrow estuary the water is held back further still, by the friction of the river bed.",
    "A harbour's own delay is called its establishment, and it hardly changes in a century.",
]
ABOUT = "The author has kept the gauge at the pier for thirty years."
ROWS = 2000

# What a complete rendering of each application says, in order.
CONTENT = {
    "react": [TITLE, *PARAGRAPHS, ABOUT],
    "vue": [TITLE, *PARAGRAPHS],
    "lit": [TITLE, *PARAGRAPHS, "Heights are given in metres above chart datum."],
    "swagger": ["Tide tables", "Predictions for every harbour", "List the harbours", "Next tides"],
    "docsify": ["Tidewater predicts the height of the sea", "then look up each command"],
}
# Each of these says "Reading N was taken" for every N below ROWS.
VIRTUAL_LISTS = ("react-window", "tanstack-chat", "tanstack-table")

_SHELL = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Tides</title>
<style>body { font-family: sans-serif } .v-leave-active { transition: opacity .3s }
.v-leave-to { opacity: 0 }</style>
<div id="root"></div><script type="module" src="main.js"></script></html>"""
_SWAGGER = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Swagger UI</title>
<link rel="stylesheet" href="lib/swagger-ui.css"><div id="swagger-ui"></div>
<script src="lib/swagger-ui-bundle.js"></script><script>
onload = () => SwaggerUIBundle({url: "openapi.json", dom_id: "#swagger-ui", validatorUrl: null});
</script></html>"""
_OK = {"responses": {"200": {"description": "Found"}}}
_OPENAPI = {
    "openapi": "3.0.3",
    "info": {
        "title": "Tide tables",
        "version": "1.0",
        "description": "Predictions for every harbour that keeps a gauge.",
    },
    "paths": {
        "/harbours": {"get": {"summary": "List the harbours", **_OK}},
        "/harbours/{name}/tides": {"get": {"summary": "Next tides", **_OK}},
    },
}
_CHART = """<svg xmlns="http://www.w3.org/2000/svg" width="400" height="120">
<path d="M0 60Q50 -40 100 60T200 60T300 60T400 60" fill="none" stroke="teal" stroke-width="4"/>
</svg>"""


def serve_app(server, name):
    """Serve an application under /NAME/, and return its URL."""
    base = f"/{name}/"
    if name == "docsify":
        server.mount(f"{base}lib/", PACKAGES / "docsify" / "dist")
        return server.mount(base, SOURCES / "docsify")
    if name == "swagger":
        server.mount(f"{base}lib/", PACKAGES / "swagger-ui-dist")
        server.add(f"{base}openapi.json", answer(server, _OPENAPI))
        return server.add(base, _SWAGGER)
    for file, code in _bundle(name).items():
        server.add(base + file, Reply(code, type="text/javascript"))
    article = {"title": TITLE, "paragraphs": PARAGRAPHS, "author": "api/author"}
    server.add(f"{base}api/article", answer(server, article))
    server.add(f"{base}api/author", answer(server, {"about": ABOUT}))
    server.add(f"{base}chart.svg", Reply(_CHART, type="image/svg+xml"))
    return server.add(base, _SHELL)


def answer(server, data, delay=LATENCY):
    """A route that answers with JSON, after a delay."""

    def route(_):
        server.closing.wait(delay)
        return Reply(json.dumps(data), type="application/json")

    return route


@cache
def _bundle(name):
    (entry,) = SOURCES.glob(f"{name}.js*")
    options = ["--bundle", "--minify", "--splitting", "--format=esm", "--jsx=automatic"]
    with tempfile.TemporaryDirectory() as folder:
        script = PACKAGES / "esbuild" / "bin" / "esbuild"
        command = [script, f"main={entry}", *options, f"--outdir={folder}", "--log-level=error"]
        subprocess.run(command, check=True)
        return {file.name: file.read_bytes() for file in Path(folder).iterdir()}
