"""Seven underlined fields that change places after each Submit, in the manner of the field's classic "RPA
challenge"."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from desk import Browser, Desk

PACKAGES = ["chromium"]
WINDOWS = ["Staff entry"]
LOOPS = True
LABELS = ["First Name", "Last Name", "Company Name", "Role in Company", "Address", "Email", "Phone Number"]
TAUGHT, *RUNS = [
    dict(zip(LABELS, row.split("|"), strict=False))
    for row in [
        "Maud|Perrin|Optique Lumen|Analyst|12 rue Haute|maud@lumen.test|0611223344",
        "Ivan|Illy|Lilas SA|Buyer|1 place du Lac|ivan@lilas.test|0700100011",
        "Zoé|Roy|Atelier Nord|Director|98 quai Bas|zoe@nord.test|0498765432",
        "Paul|Weber|Boulange 3|Clerk|7 impasse Verte|pw@b3.test|0102030405",
        "Anna|Kol|Medilab|Nurse|450 route Sud|anna.kol@medilab.test|0655555555",
        "Luc|Aubry|Transports Est|Driver|3 allée Courte|luc@est.test|0388110011",
        "Émile|Noël|Garage Benoît|Fitter|5 rue du Château|emile@benoit.test|0240506070",
    ]
]
PAGE = """<!doctype html><meta charset=utf-8><title>Staff entry</title><style>
body{font:15px sans-serif;margin:40px 80px} form div{display:inline-block;width:28%;margin:12px 2%}
label{display:block;font-size:13px;color:#757575} input{width:100%;height:40px;border:0;border-bottom:1px solid #9e9e9e;outline:0;font:inherit}
input:focus{border-color:#26a69a;box-shadow:0 1px 0 #26a69a} button{display:block;margin:24px 2%;padding:10px 24px;border:0;background:#ff5722;color:#fff}
</style><h2>Staff entry</h2><h4></h4><form></form><script>
const form = document.forms[0]; let round = 0;
function deal() {
  document.querySelector('h4').textContent = 'Round ' + ++round;
  form.innerHTML = LABELS.map(label => [Math.random(), label]).sort((a, b) => a[0] - b[0])
    .map(([, label]) => `<div><label>${label}</label><input name="${label}" autocomplete=off></div>`).join('') + '<button>SUBMIT</button>';
}
form.onsubmit = event => { event.preventDefault(); fetch('/', {method: 'POST', body: JSON.stringify(Object.fromEntries(new FormData(form)))}).then(deal); };
deal();</script>""".replace("LABELS", json.dumps(LABELS))
records: list[dict] = []


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(PAGE.encode())

    def do_POST(self) -> None:
        records.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.do_GET()

    def log_message(self, *_: object) -> None:
        pass


def start(desk: Desk) -> Browser:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return Browser(desk, f"http://127.0.0.1:{server.server_port}/")


def demonstrate(desk: Desk, page: Browser) -> None:
    for label, value in TAUGHT.items():
        page.click(f'[name="{label}"]')
        desk.type(value)
    page.click("button")


def saved(_: Desk) -> list[dict]:
    return list(records)
