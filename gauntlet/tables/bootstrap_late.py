"""Bootstrap (French): a bank statement with badges. At its end, 25 more rows come after a spinner of up to 2 s."""

import _tables as t
from _web import PACKAGES, Desk, npm  # noqa: F401

WINDOW = "Relevé de compte"
COLUMNS = {
    "Date": t.day("%d/%m/%y"),
    "Opération": t.reference("VIR {}", 880140),
    "Tiers": t.one_of(*t.FIRMS),
    "Catégorie": t.sometimes(t.one_of("Loyer", "Énergie", "Fournitures", "Impôts", "Déplacements")),
    "Suivi": t.one_of("Pointé", "À vérifier", "Rejeté"),
    "Montant": t.amount("{:+,.2f} €", french=True, negative=0.6),
}
# Row 50 opens the third batch, and repeats the last row of the second.
ROWS = t.table(7, 92, COLUMNS, twins=(8, 50, 77))
PAGE = """<title>Relevé de compte</title><link rel="stylesheet" href="/bootstrap/dist/css/bootstrap.min.css">
<main class="container"><h1 class="h3 my-4">Relevé de compte</h1><table class="table"><thead class="sticky-top"></thead><tbody></tbody></table>
<div id="more" class="text-center p-3"><div class="spinner-border spinner-border-sm"></div> Chargement…</div></main><script>
const colours = {'Pointé': 'success', 'À vérifier': 'warning', 'Rejeté': 'danger'}, delays = [700, 2000, 1200];
const badge = text => colours[text] ? `<span class="badge text-bg-${colours[text]}">${text}</span>` : text;
const cells = (line, tag) => '<tr>' + line.map((text, n) => `<${tag} class="${n == 5 ? 'text-end' : ''}">${badge(text)}`).join('');
let loading = false;
function load() {
  document.querySelector('tbody').insertAdjacentHTML('beforeend', LINES.splice(0, 25).map(line => cells(line, 'td')).join(''));
  more.hidden = !LINES.length;
  loading = false;
}
document.querySelector('thead').innerHTML = cells(HEADERS, 'th');
load();
new IntersectionObserver(seen => {
  if (seen.at(-1).isIntersecting && !loading) loading = setTimeout(load, delays.shift());
}).observe(more);
</script>"""


def prepare() -> None:
    npm("web-bootstrap", "bootstrap@5.3.3")


def start(desk: Desk) -> None:
    t.browse(desk, "web-bootstrap", PAGE, ROWS)
