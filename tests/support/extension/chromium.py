"""Chromium, driven over its DevTools pipe."""

import base64
import itertools
import json
import os
import shutil
import subprocess
import threading
from concurrent.futures import Future
from contextlib import suppress
from functools import cached_property

from clipdown.native_host.identity import chromium_origin
from tests.support.extension.driver import PATIENCE, Driver, ScriptError, wait_until

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--enable-unsafe-extension-debugging",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--password-store=basic",
    "--window-size=1200,860",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32}
KEY_CODES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
MODIFIERS = {"Alt": 1, "Ctrl": 2, "Shift": 8}


class Pipe:
    def __init__(self, incoming, outgoing):
        self._incoming, self._outgoing = incoming, open(outgoing, "wb")  # noqa: PTH123, SIM115
        self._ids = itertools.count(1)
        self._calls = {}
        self._lock = threading.Lock()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def call(self, method, session=None, /, **params):
        with self._lock:
            message = {"id": next(self._ids), "method": method, "params": params}
            reply = self._calls[message["id"]] = Future()
            message |= {"sessionId": session} if session else {}
            self._outgoing.write(json.dumps(message).encode() + b"\0")
            self._outgoing.flush()
        answer = reply.result(PATIENCE)
        if "error" in answer:
            raise ScriptError(f"{method}: {answer['error']['message']}")
        return answer["result"]

    def _read(self):
        pending = []
        while chunk := os.read(self._incoming, 1 << 20):
            *ends, rest = chunk.split(b"\0")
            for end in ends:
                message, pending = json.loads(b"".join([*pending, end])), []
                if "id" in message:
                    self._calls.pop(message["id"]).set_result(message)
            pending.append(rest)

    def close(self):
        with suppress(OSError):
            self._outgoing.close()
        self._reader.join(PATIENCE)
        os.close(self._incoming)


class Tab:
    def __init__(self, pipe, target):
        self._pipe, self.target = pipe, target
        self._session = pipe.call("Target.attachToTarget", targetId=target, flatten=True)

    def call(self, method, **params):
        return self._pipe.call(method, self._session["sessionId"], **params)

    def run(self, body):
        """Run the body of an async function, as if the person had just clicked."""
        outcome = self.call(
            "Runtime.evaluate",
            expression=f"(async () => {{ {body} }})()",
            awaitPromise=True,
            returnByValue=True,
            userGesture=True,
        )
        if "exceptionDetails" in outcome:
            raise ScriptError(outcome["result"].get("description"))
        return outcome["result"].get("value")

    def wait_for(self, expression):
        def value():
            with suppress(ScriptError):  # between two documents
                return self.run(f"return {expression}")

        return wait_until(value)

    def go(self, url):
        self.call("Page.navigate", url=url)
        self.wait_for("document.readyState === 'complete'")

    def click(self, selector):
        x, y = self.wait_for(
            f"""(() => {{
              const element = document.querySelector({json.dumps(selector)});
              if (element.disabled || !element.checkVisibility()) return null;
              element.scrollIntoView({{block: "nearest"}});
              const {{x, y, width, height}} = element.getBoundingClientRect();
              return [x + width / 2, y + height / 2];
            }})()"""
        )
        for kind in ("mouseMoved", "mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, keys):
        """A key or a combination, such as "Enter" or "Alt+Shift+M"."""
        *held, key = keys.split("+")
        code = KEY_CODES.get(key) or ord(key.upper())
        event = {"key": key, "windowsVirtualKeyCode": code, "nativeVirtualKeyCode": code}
        event["modifiers"] = sum(MODIFIERS[name] for name in held)
        text = {"Enter": "\r", " ": " "}.get(key) if not held else None
        down = {"type": "keyDown", "text": text} if text else {"type": "rawKeyDown"}
        self.call("Input.dispatchKeyEvent", **down, **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def type(self, text):
        self.call("Input.insertText", text=text)

    def notice(self):
        """The words of what the extension has drawn in the page, inside its closed shadow root."""

        def words(node, ours):
            ours = ours or node["localName"] == "clipdown-ui"
            inner = [*node.get("shadowRoots", ()), *node.get("children", ())]
            own = [node["nodeValue"]] if ours and node["nodeValue"] else []
            return own + [word for child in inner for word in words(child, ours)]

        return " ".join(words(self.call("DOM.getDocument", depth=-1, pierce=True)["root"], False))

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def close(self):
        self._pipe.call("Target.closeTarget", targetId=self.target)


class Chromium(Driver):
    name = "Chromium"
    origin = chromium_origin()

    def register(self):
        self.clipdown("install", "--profile", self.profile)

    def start(self):
        extension = self.home / "data/extension/chromium"
        if not extension.exists():
            self.clipdown("extension-path")
        theirs_in, ours_out = os.pipe()
        ours_in, theirs_out = os.pipe()
        command = [shutil.which("chromium"), *FLAGS, f"--user-data-dir={self.profile}"]
        self.process = subprocess.Popen(
            # The shell moves our two pipes to descriptors 3 and 4.
            [
                "sh",
                "-c",
                'exec "$@" 3<&0 4>&1 </dev/null >/dev/null',
                "sh",
                *command,
                "about:blank",
            ],
            stdin=theirs_in,
            stdout=theirs_out,
            stderr=subprocess.DEVNULL,
            env=self.environment,
        )
        os.close(theirs_in)
        os.close(theirs_out)
        self.pipe = Pipe(ours_in, ours_out)
        self.id = self.pipe.call("Extensions.loadUnpacked", path=str(extension))["id"]
        self.pipe.call("Browser.grantPermissions", permissions=["clipboardReadWrite"])
        self._page = self.open(self.origin + "ui/explain.html")
        self._page.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self._page.wait_for("chrome.runtime.sendMessage({method: 'question', params: {}})")
        self._settings_page = None
        pages = [each for each in self.targets() if "setup.html" not in each["url"]]
        self._own_targets = {each["targetId"] for each in pages}

    @cached_property
    def worker(self):
        """The background script. A debugger keeps it alive, so none is attached until needed."""
        return self.find("background/main.js", kind="service_worker")

    def disconnect(self):
        self.pipe.close()

    def targets(self, kind="page"):
        return self.pipe.call("Target.getTargets", filter=[{"type": kind}])["targetInfos"]

    def urls(self):
        """The pages that are open, apart from the driver's own."""
        return [each["url"] for each in self.targets() if each["targetId"] not in self._own_targets]

    def find(self, part, kind="page"):
        """The newly opened page whose address holds `part`."""
        own = getattr(self, "_own_targets", ())
        [target, *_] = wait_until(
            lambda: [t for t in self.targets(kind) if part in t["url"] and t["targetId"] not in own]
        )
        tab = Tab(self.pipe, target["targetId"])
        if kind == "page":
            tab.wait_for("location.href !== 'about:blank' && document.readyState === 'complete'")
        return tab

    def open(self, url):
        tab = Tab(self.pipe, self.pipe.call("Target.createTarget", url="about:blank")["targetId"])
        tab.go(url)
        return tab

    def close_tabs(self):
        for target in self.targets():
            if target["targetId"] not in self._own_targets:
                with suppress(ScriptError):  # it closed by itself
                    self.pipe.call("Target.closeTarget", targetId=target["targetId"])
        wait_until(lambda: not self.urls())

    def in_extension(self, body):
        return self._page.run(body)

    def tab_target(self, tab):
        """The button acts on the tab that holds a page, which is a target of its own."""
        self.pipe.call("Target.activateTarget", targetId=tab.target)
        url = self.pipe.call("Target.getTargetInfo", targetId=tab.target)["targetInfo"]["url"]
        active = [
            each for each in self.targets("tab") if each.get("embedderData", {}).get("tabActive")
        ]
        return next(each["targetId"] for each in active if each["url"] == url)

    def close_popup(self):
        self.find("explain.html?").close()

    def press_button(self, tab):
        self.pipe.call("Extensions.triggerAction", id=self.id, targetId=self.tab_target(tab))

    def press_shortcut(self, tab, keys):
        self.tab_target(tab)
        tab.press(keys)

    def choose(self, tab, item, selector="html"):
        """Choose from the context menu of an element.

        A headless Chromium draws no menus, so the event is dispatched. The activeTab that a menu
        would grant comes from a click on the button, which a popup keeps from copying.
        """
        self.in_extension("await chrome.action.setPopup({popup: 'ui/explain.html?title='})")
        self.press_button(tab)
        self.close_popup()
        menu = tab.run(
            f"""const linkUrl = document.querySelector({json.dumps(selector)}).href;
            return {{pageUrl: location.href, linkUrl, menuItemId: {json.dumps(item)}}}"""
        )
        # A message carries the sender's user gesture into the service worker.
        self.worker.run(
            """chrome.runtime.onMessage.addListener(function once({menu, tab}, _, reply) {
              if (!menu) return;
              chrome.runtime.onMessage.removeListener(once);
              reply(chrome.contextMenus.onClicked.dispatch(menu, tab));
            })"""
        )
        self.in_extension(
            f"""await chrome.action.setPopup({{popup: ""}});
            const [tab] = await chrome.tabs.query({{active: true, windowType: "normal"}});
            await chrome.runtime.sendMessage({{menu: {json.dumps(menu)}, tab}})"""
        )

    def permit(self, pattern):
        self.accept_prompts_for(pattern)
        assert self.in_extension(f"return chrome.permissions.request({{origins: ['{pattern}']}})")

    def accept_prompts_for(self, pattern):
        """Nothing can click the browser's own prompt, but it skips what was allowed before."""
        if not self._settings_page:
            self._settings_page = self.open("chrome://extensions")
            self._own_targets.add(self._settings_page.target)
        self._settings_page.run(
            f"await chrome.developerPrivate.addHostPermission('{self.id}', '{pattern}')"
        )

    def clipboard(self):
        return self.in_extension("return navigator.clipboard.readText()")

    def set_clipboard(self, text):
        self.in_extension(f"await navigator.clipboard.writeText({json.dumps(text)})")
