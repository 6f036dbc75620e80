"""A web browser on the desk. Its debugging port only tells the scripted person where things are."""

import json
import os
import tempfile
import urllib.request
from pathlib import Path
from typing import TYPE_CHECKING, Any

from _waiting import free_port, listening, wait_for

if TYPE_CHECKING:
    from desk import Desk, Point

FIREFOX_SETTINGS = {
    # The settings meant for automation would change the focus, pop-ups and suggestions that a person gets.
    "remote.prefs.recommended": False,
    # No first-run pages or offers.
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.translations.enable": False,
    "browser.newtabpage.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "termsofuse.bypassNotification": True,
    # No background traffic. With no names resolved, a page can reach only an address such as 127.0.0.1.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
}
FIREFOX_WINDOW = {"width": "1400", "height": "940", "sizemode": "normal"}


class Link:
    """A socket to a browser. Chromium's protocol and WebDriver BiDi frame their commands alike."""

    def __init__(self, address: str) -> None:
        import websocket

        self.socket = websocket.create_connection(address, suppress_origin=True, http_no_proxy=["127.0.0.1"])

    def send(self, method: str, **parameters: Any) -> Any:
        self.socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        while "id" not in (reply := json.loads(self.socket.recv())):
            pass
        return reply.get("result", {})


class Chromium(Link):
    # Where the page begins on the screen.
    CORNER = """[screenX + (outerWidth - innerWidth) / 2,
                 screenY + outerHeight - innerHeight - (outerWidth - innerWidth) / 2]"""

    def __init__(self, desk: "Desk", profile: Path, url: str, *flags: str) -> None:
        port = free_port()
        desk.start(
            "chromium",
            *["--no-sandbox", "--test-type"] * (os.geteuid() == 0),
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-features=Translate",
            "--no-proxy-server",
            "--password-store=basic",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--force-renderer-accessibility",
            f"--user-data-dir={profile}",
            f"--remote-debugging-port={port}",
            "--window-position=20,20",
            "--window-size=1400,940",
            *flags,
            url,
            env={"ACCESSIBILITY_ENABLED": "1"},
        )
        wait_for(lambda: listening(port), 120, "Chromium")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        page = wait_for(
            lambda: [tab for tab in json.load(direct.open(f"http://127.0.0.1:{port}/json")) if tab["type"] == "page"]
        )[0]
        super().__init__(page["webSocketDebuggerUrl"])

    def evaluate(self, script: str) -> Any:
        reply = self.send("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        return reply.get("result", {}).get("value")


class Firefox(Link):
    CORNER = "[mozInnerScreenX, mozInnerScreenY]"

    def __init__(self, desk: "Desk", profile: Path, url: str, *flags: str) -> None:
        port, settings = free_port(), dict(FIREFOX_SETTINGS)
        # Jobs give Chromium's flags.
        for flag in flags:
            name, _, value = flag.partition("=")
            if name != "--accept-lang":
                raise ValueError(f"Firefox has no {name}")
            settings["intl.accept_languages"] = value
        (profile / "user.js").write_text(
            "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
        )
        (profile / "xulstore.json").write_text(
            json.dumps({"chrome://browser/content/browser.xhtml": {"main-window": FIREFOX_WINDOW}})
        )
        env = {"GNOME_ACCESSIBILITY": "1", "MOZ_CRASHREPORTER_DISABLE": "1"}
        desk.start("firefox-esr", "--no-remote", "--profile", profile, "--remote-debugging-port", port, url, env=env)
        wait_for((profile / "WebDriverBiDiServer.json").exists, 120, "Firefox")
        super().__init__(f"ws://127.0.0.1:{port}/session")
        # By default, the protocol would dismiss a page's questions before the person could answer them.
        self.send("session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "ignore"}})
        self.tab = wait_for(lambda: self.send("browsingContext.getTree").get("contexts"))[0]["context"]

    def evaluate(self, script: str) -> Any:
        reply = self.send("script.evaluate", expression=script, target={"context": self.tab}, awaitPromise=True)
        return untagged(reply.get("result", {}))


def untagged(remote: dict) -> Any:
    """WebDriver BiDi gives each value with its type, at every depth."""
    if remote.get("type") == "array":
        return [untagged(item) for item in remote["value"]]
    if remote.get("type") == "object":
        return {key: untagged(item) for key, item in remote.get("value", [])}
    return 0 if remote.get("type") == "number" and remote["value"] == "-0" else remote.get("value")


class Browser:
    """The desk's browser at `url`, with a new profile."""

    def __init__(self, desk: "Desk", url: str, *flags: str) -> None:
        program = Firefox if desk.browser == "firefox-esr" else Chromium
        self.desk, self.link = desk, program(desk, Path(tempfile.mkdtemp(dir=desk.folder)), url, *flags)
        wait_for(
            lambda: self.evaluate("location.protocol !== 'about:' && document.readyState === 'complete'"), 120, url
        )
        desk.settle(1)

    def send(self, method: str, **parameters: Any) -> Any:
        return self.link.send(method, **parameters)

    def evaluate(self, script: str) -> Any:
        return self.link.evaluate(script)

    def where(self, selector: str, text: str = "") -> "Point":
        """The screen position of the first visible element that fits, and that holds `text`."""
        script = (
            """((selector, text, [left, top]) => {
          for (const element of document.querySelectorAll(selector)) {
            const box = element.getBoundingClientRect();
            if (box.width && box.height && (element.innerText || element.value || '').includes(text))
              return [left + box.x + box.width / 2, top + box.y + box.height / 2].map(Math.round);
          }})"""
            + f"({json.dumps(selector)}, {json.dumps(text)}, {self.link.CORNER})"
        )
        return tuple(wait_for(lambda: self.evaluate(script), 60, f"{selector} {text}"))

    def click(self, selector: str, text: str = "") -> None:
        self.desk.click(self.where(selector, text))
