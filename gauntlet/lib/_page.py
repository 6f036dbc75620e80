"""Serves a job's pages to Chromium, and keeps the records that they post."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from desk import Browser, Desk

PACKAGES = ["chromium"]
WINDOWS = ["Back office"]
FRAME = """<!doctype html><html lang=en><meta charset=utf-8><title>Back office</title><style>
body {font: 15px Liberation Sans; margin: 30px 60px; color: #222} label {display: block; margin: 16px 0 4px}
input, textarea, select {font: inherit; padding: 7px; width: 280px; border: 1px solid #888; border-radius: 4px}
button {font: inherit; padding: 8px 18px; border: 0; border-radius: 4px; background: #1a5fb4; color: white}
table {border-collapse: collapse} td, th {border: 1px solid #999; padding: 6px 14px; text-align: left}
</style><script>
const REPLAY = %d, $ = id => document.getElementById(id);
async function save(record) {
  const number = await (await fetch('/', {method: 'POST', body: JSON.stringify(record)})).text();
  document.body.innerHTML = `<h2>Thank you</h2><p>Record ${number} saved</p>`;
  scrollTo(0, 0);
}</script><body>"""


class Site:
    """`pages` maps a path to its body. In a page, `REPLAY` is 0 for the demonstration, then 1, 2..."""

    def __init__(self, home: str, **pages: str) -> None:
        self.pages, self.replay = {"": home} | pages, -1
        self.records: list[dict] = []

    def serve(self, _: Desk) -> None:
        site = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self, text: str) -> None:
                self.send_response(200)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.end_headers()
                self.wfile.write(text.encode())

            def do_GET(self) -> None:
                self.answer(FRAME % site.replay + site.pages.get(self.path[1:].partition("?")[0], ""))

            def do_POST(self) -> None:
                site.records.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.answer(str(4100 + len(site.records)))

            def log_message(self, *_: object) -> None:
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def start(self, desk: Desk) -> Browser:
        self.replay += 1
        return Browser(desk, f"http://127.0.0.1:{self.server.server_port}/")

    def saved(self, _: Desk) -> list[dict]:
        return list(self.records)


def fill(page: Browser, selector: str, text: str) -> None:
    page.click(selector)
    page.desk.type(text)


def point(page: Browser, selector: str, text: str = "") -> None:
    """Rests the pointer on an element, without a click."""
    x, y = page.where(selector, text)
    page.desk.call("xdotool", "mousemove", x + 6, y + 3, "sleep", "0.1", "mousemove", x, y, "sleep", "0.5")
    page.desk.settle()
