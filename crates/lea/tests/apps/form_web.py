"""Serves the order form to Chromium, and keeps what the page posts."""

import html
import json
import os
import pathlib
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer

from clinic import log, tell
from common import ADDED, COLUMNS, CURRENCIES, append, options, publish, rows, save, take_plan


def page():
    def cells(tag, values):
        return "".join(f"<{tag}>{value}</{tag}>" for value in values)

    classes = {"wide": options.width, "moved": options.moved, "long": options.rows}
    holes = {
        "TITLE": html.escape(options.title),
        "NOTE": html.escape(options.note),
        "SCHEME": "dark" if options.dark else "light",
        "FONT": f'"{options.font}"' if options.font else "sans-serif",
        "CLASSES": " ".join(name for name, is_on in classes.items() if is_on),
        "ADDED": json.dumps(ADDED),
        "TWIST": options.twist,
        "DISABLED": "disabled" if options.disabled else "",
        "OPTIONS": cells("option", CURRENCIES),
        "HEAD": cells("th", COLUMNS),
        "ROWS": "".join(f'<tr id="{row[0]}">{cells("td", row)}</tr>' for row in rows),
    }
    text = pathlib.Path(__file__).with_name(f"{options.scene or 'form_web'}.html").read_text(encoding="utf-8")
    for name, value in holes.items():
        text = text.replace(f"%{name}%", value)
    scripts = (pathlib.Path(__file__).with_name(name).read_text() for name in ("page.js", "surprises.js"))
    return text + "".join(f"<script>{script}</script>" for script in scripts)


class Handler(BaseHTTPRequestHandler):
    def reply(self, text):
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(text.encode())

    def do_GET(self):
        self.reply(page())

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        routes = {
            "/save": save,
            "/layout": publish,
            "/state": tell,
            "/log": log,
            "/plan": lambda _: json.dumps(take_plan()),
            "/dialog": lambda event: append("dialogs.log", event),
        }
        self.reply(routes[self.path](body) or "")

    def log_message(self, *_):
        pass


server = HTTPServer(("127.0.0.1", 0), Handler)
flags = "disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
flags += f" test-type password-store=basic force-device-scale-factor={options.scale}"
flags += f" window-size={int(options.width / options.scale) if options.width else 760},760"
flags += " no-sandbox" if os.geteuid() == 0 else ""
flags += " force-renderer-accessibility" if "ACCESSIBILITY_ENABLED" in os.environ else ""
profile = pathlib.Path(options.folder, "profile")
(profile / "Default").mkdir(parents=True, exist_ok=True)
(profile / "Default/Preferences").write_text('{"credentials_enable_service":false,"translate":{"enabled":false}}')
address = f"http://127.0.0.1:{server.server_port}/"
subprocess.Popen(["chromium", *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={profile}", address])
server.serve_forever()
