"""Firefox, driven over Marionette: JSON behind a decimal length, on a loopback socket."""

import base64
import itertools
import json
import shutil
import socket
import subprocess
from contextlib import suppress

from clipdown.native_host.identity import FIREFOX_ID
from tests.support.extension.driver import PATIENCE, Driver, ScriptError, wait_until

UUID = "c11bd0e4-0000-4000-8000-000000000001"
PREFERENCES = {
    "marionette.port": 0,
    "extensions.webextensions.uuids": json.dumps({FIREFOX_ID: UUID}),
    "extensions.webextOptionalPermissionPrompts": False,
    "browser.startup.page": 0,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "browser.shell.checkDefaultBrowser": False,
    "dom.ipc.processPrelaunch.enabled": False,
    # No background networking, and no name that could lead off this machine.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}
KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008", "Ctrl": "\ue009", "Alt": "\ue00a"}
KEYS |= {"Escape": "\ue00c", "ArrowLeft": "\ue012", "ArrowUp": "\ue013"}
KEYS |= {"ArrowRight": "\ue014", "ArrowDown": "\ue015"}
WIDGET = FIREFOX_ID.replace("@", "_").replace(".", "_")


class Marionette:
    def __init__(self, port):
        self._socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self._stream = self._socket.makefile("rb")
        self._ids = itertools.count(1)
        self._receive()
        self.call("WebDriver:NewSession", unhandledPromptBehavior="accept")

    def call(self, command, **params):
        body = json.dumps([0, next(self._ids), command, params]).encode()
        self._socket.sendall(b"%d:%b" % (len(body), body))
        _, _, error, result = self._receive()
        if error:
            raise ScriptError(f"{command}: {error['message']}")
        return result.get("value", result) if isinstance(result, dict) else result

    def run(self, body):
        return self.call("WebDriver:ExecuteScript", script=f"return (async () => {{ {body} }})()")

    def click(self, selector, button=0):
        element = self.call("WebDriver:FindElement", using="css selector", value=selector)
        steps = [{"type": "pointerMove", "origin": element, "x": 0, "y": 0}]
        steps += [{"type": kind, "button": button} for kind in ("pointerDown", "pointerUp")]
        self.call(
            "WebDriver:PerformActions", actions=[{"type": "pointer", "id": "m", "actions": steps}]
        )

    def press(self, keys):
        values = [KEYS.get(key, key) for key in keys.split("+")]
        steps = [{"type": "keyDown", "value": value} for value in values]
        steps += [{"type": "keyUp", "value": value} for value in reversed(values)]
        self.call(
            "WebDriver:PerformActions", actions=[{"type": "key", "id": "k", "actions": steps}]
        )

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def close(self):
        self._stream.close()
        self._socket.close()


class Tab:
    def __init__(self, marionette, handle):
        self._marionette, self.handle = marionette, handle

    def enter(self, focus=False):
        self._marionette.call("Marionette:SetContext", value="content")
        self._marionette.call("WebDriver:SwitchToWindow", handle=self.handle, focus=focus)
        return self._marionette

    def run(self, body):
        return self.enter().run(body)

    def wait_for(self, expression):
        def value():
            with suppress(ScriptError):  # between two documents
                return self.run(f"return {expression}")

        return wait_until(value)

    def go(self, url):
        self.enter().call("WebDriver:Navigate", url=url)

    def click(self, selector, button=0):
        self.wait_for(
            f"""(element => !element.disabled && element.checkVisibility()
                  && (element.scrollIntoView({{block: "nearest"}}), true))
                (document.querySelector({json.dumps(selector)}))"""
        )
        self.enter(focus=True).click(selector, button)

    def press(self, keys):
        self.enter(focus=True).press(keys)

    def screenshot(self):
        return base64.b64decode(self.enter(focus=True).call("WebDriver:TakeScreenshot", full=False))

    def close(self):
        self.enter().call("WebDriver:CloseWindow")


class Firefox(Driver):
    name = "Firefox"
    origin = f"moz-extension://{UUID}/"

    def register(self):
        self.clipdown("install")

    def start(self):
        lines = (
            f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items()
        )
        (self.profile / "user.js").write_text("\n".join(lines))
        self.marionette = None
        command = [shutil.which("firefox-esr") or shutil.which("firefox"), "--headless"]
        self.process = subprocess.Popen(
            [*command, "--marionette", "--remote-allow-system-access", "--profile", self.profile],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=self.environment | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
        )
        extension = self.clipdown("extension-path", "--firefox").strip()
        port_file = self.profile / "MarionetteActivePort"
        self.marionette = Marionette(
            int(wait_until(lambda: port_file.exists() and port_file.read_text()))
        )
        self._page = Tab(self.marionette, self.marionette.call("WebDriver:GetWindowHandle"))
        self.marionette.call("Addon:Install", path=extension, temporary=True)
        self._page.go(self.origin + "ui/explain.html")

    def disconnect(self):
        if self.marionette:
            self.marionette.close()

    def in_extension(self, body):
        return self._page.run(body.replace("chrome.", "window.browser."))

    def in_browser(self):
        """Marionette, turned to the browser's own window."""
        self._page.enter().call("Marionette:SetContext", value="chrome")
        return self.marionette

    def _tabs(self):
        handles = self._page.enter().call("WebDriver:GetWindowHandles")
        return [Tab(self.marionette, handle) for handle in handles if handle != self._page.handle]

    def _located(self):
        found = []
        for tab in self._tabs():
            with suppress(ScriptError):  # it has just closed
                found.append((tab, tab.enter().call("WebDriver:GetCurrentURL")))
        return found

    def urls(self):
        return [url for _, url in self._located()]

    def find(self, part):
        [tab, *_] = wait_until(lambda: [tab for tab, url in self._located() if part in url])
        tab.wait_for("document.readyState === 'complete'")
        return tab

    def open(self, url):
        opened = self._page.enter().call("WebDriver:NewWindow", type="tab", focus=True)
        tab = Tab(self.marionette, opened["handle"])
        tab.go(url)
        return tab

    def close_tabs(self):
        for tab in self._tabs():
            with suppress(ScriptError):
                tab.close()

    def close_popup(self):
        browser = self.in_browser()
        panel = "document.getElementById('customizationui-widget-panel')"
        wait_until(lambda: browser.run(f"return {panel}?.state === 'open'"))
        browser.run(f"{panel}.hidePopup()")

    def press_button(self, tab):
        tab.enter(focus=True)
        self.in_browser().click(f"#{WIDGET}-BAP")

    def press_shortcut(self, tab, keys):
        tab.enter(focus=True)
        self.in_browser().press(keys)

    def choose(self, tab, item, selector="html"):
        """Right-click an element, and choose from the real menu."""
        tab.click(selector, button=2)
        browser = self.in_browser()
        menu = "document.getElementById('contentAreaContextMenu')"
        wait_until(lambda: browser.run(f"return {menu}.state === 'open'"))
        browser.run(
            f"""const entry = document.getElementById("{WIDGET}-menuitem-_{item}");
            const list = entry.parentNode;
            if (list.state !== "open") {{
              const shown = new Promise((done) => list.addEventListener("popupshown", done));
              list.parentNode.openMenu(true);
              await shown;
            }}
            list.activateItem(entry);"""
        )

    def permit(self, pattern):
        self.in_browser().run(
            f"""const {{ExtensionPermissions}} = ChromeUtils.importESModule(
              "resource://gre/modules/ExtensionPermissions.sys.mjs");
            const {{extension}} = WebExtensionPolicy.getByID("{FIREFOX_ID}");
            await ExtensionPermissions.add(
              extension.id, {{permissions: [], origins: ["{pattern}"]}}, extension);"""
        )
        contains = f"return chrome.permissions.contains({{origins: ['{pattern}']}})"
        wait_until(lambda: self.in_extension(contains))

    def accept_prompts_for(self, pattern):
        """A preference already accepts them all."""

    def clipboard(self):
        return self.in_browser().run("return window.navigator.clipboard.readText()")

    def set_clipboard(self, text):
        self.in_browser().run(f"await window.navigator.clipboard.writeText({json.dumps(text)})")
