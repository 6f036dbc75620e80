"""Narrow buttons whose captions wrap, a word to a line; they then change places, and widen."""

from _page import PACKAGES, WINDOWS, Site, fill  # noqa: F401
from desk import Browser, Desk

TAUGHT = {"desk": "Accueil"}
RUNS = [{"desk": "Atelier"}, {"desk": "Magasin"}]
SITE = Site("""<h2>Pointeuse</h2><label>Poste</label><input id=poste><p id=buttons></p>
<script>const captions = ['Se connecter', 'Se signaler', 'Tout connecter'];
buttons.innerHTML = (REPLAY ? captions.reverse() : captions).map(caption =>
  `<button style="width: ${REPLAY == 2 ? 'auto' : 'min-content'}">${caption}</button>`).join(' &nbsp; ');
buttons.onclick = ({target}) => target.tagName == 'BUTTON' && save({desk: poste.value, button: target.textContent})</script>""")
serve, start, saved = SITE.serve, SITE.start, SITE.saved


def demonstrate(desk: Desk, page: Browser) -> None:
    fill(page, "#poste", TAUGHT["desk"])
    x, y = page.where("button", "Se connecter")
    desk.click((x, y + 9))  # On the second line, which is the longer one.


def stored(values: dict) -> dict:
    return values | {"button": "Se connecter"}
