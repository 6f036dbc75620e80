"""A tiny server for one page made of a widget library: it serves the library's files, and numbers and keeps what is
posted."""

import json
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from desk import Desk


def serve(desk: "Desk", library: Path, page: str) -> None:
    from _web import launch

    (desk.folder / "page.html").write_text(page)
    (desk.folder / "records.jsonl").touch()
    launch(desk, sys.executable, __file__, "PORT", library)


def records(folder: Path) -> list[dict]:
    return [json.loads(line) for line in (folder / "records.jsonl").read_text().splitlines()]


class Handler(SimpleHTTPRequestHandler):
    def answer(self, kind: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind + "; charset=utf-8")
        self.end_headers()
        self.wfile.write(text.encode())

    def do_GET(self) -> None:
        if self.path.partition("?")[0] == "/":
            self.answer("text/html", Path("page.html").read_text())
        elif self.path == "/records":
            self.answer("application/json", json.dumps(records(Path())))
        else:
            super().do_GET()

    def do_POST(self) -> None:
        with open("records.jsonl", "ab") as file:
            file.write(self.rfile.read(int(self.headers["Content-Length"])) + b"\n")
        self.answer("application/json", str(1040 + len(records(Path()))))


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), partial(Handler, directory=sys.argv[2])).serve_forever()
