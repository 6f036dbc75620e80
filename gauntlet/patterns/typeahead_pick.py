"""A field that only counts once one of its late suggestions is clicked; the wanted one is not always first."""

from _page import PACKAGES, WINDOWS, Site, fill  # noqa: F401
from desk import Browser, Desk

TAUGHT = {"town": "Nantes"}
RUNS = [{"town": "Rennes"}, {"town": "Valence"}]
SITE = Site("""<style>#list {position: absolute; width: 294px; background: white; box-shadow: 0 2px 6px #777}
#list div {padding: 8px} #list div:hover {background: #cde}</style><h2>Delivery</h2>
<label>Town</label><input id=town autocomplete=off><div id=list></div><label>Remark</label><input>
<p><button onclick="chosen ? save({town: chosen}) : fault.textContent = 'Error: pick a town from the list'">Save</button><p id=fault>
<script>const TOWNS = ['Nancy', 'Nantes', 'Nantes Sud', 'Rennes', 'Rennes Nord', 'Bourg-les-Valence', 'Portes-les-Valence', 'Valence', 'Valenciennes'];
let chosen = '', timer;
town.oninput = () => { chosen = ''; clearTimeout(timer); timer = setTimeout(() => list.innerHTML = TOWNS
  .filter(one => town.value && one.toLowerCase().includes(town.value.toLowerCase())).map(one => `<div>${one}</div>`).join(''), 400) };
list.onclick = event => { town.value = chosen = event.target.textContent; list.innerHTML = '' }</script>""")
serve, start, saved = SITE.serve, SITE.start, SITE.saved


def demonstrate(desk: Desk, page: Browser) -> None:
    fill(page, "#town", TAUGHT["town"])
    page.click("#list div", TAUGHT["town"])
    page.click("button")
