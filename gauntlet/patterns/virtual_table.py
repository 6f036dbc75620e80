"""A table that draws only the rows in sight; the wanted one is far down."""

from _page import PACKAGES, WINDOWS, Site  # noqa: F401
from desk import Browser, Desk

TAUGHT = {"order": "PO-5021"}
RUNS = [{"order": "PO-5203"}, {"order": "PO-6274"}]
SITE = Site("""<style>#view {width: 560px; height: 420px; overflow-y: scroll; border: 1px solid #888} span {display: inline-block; width: 170px}
#rows div {position: absolute; width: 520px; line-height: 29px; padding-left: 10px; border-bottom: 1px solid #ddd} .on {background: #bcd6f5}</style>
<h2>Orders</h2><p><b style="margin-left: 10px"><span>Order</span><span>Supplier</span><span>Units</span></b>
<div id=view><div id=rows style="position: relative; height: 6000px"></div></div><p><button onclick="save({order})">Open</button>
<script>let order = '', timer;
function draw() {
  rows.innerHTML = Array.from({length: 15}, (_, n) => n + Math.floor(view.scrollTop / 30)).filter(n => n < 200).map(n => {
    const name = `PO-${5000 + 7 * n}`;
    return `<div id=${name} class="${name == order && 'on'}" style="top: ${30 * n}px" onclick="order = id; draw()"><span>${name}</span><span>${
      ['Aubry', 'Bastide', 'Colin', 'Delmas', 'Evrard'][n % 5]}</span><span>${n * 13 % 90 + 5}</span></div>` }).join('');
}
view.onscroll = () => { clearTimeout(timer); timer = setTimeout(draw, 120) };
draw()</script>""")
serve, start, saved = SITE.serve, SITE.start, SITE.saved


def demonstrate(desk: Desk, page: Browser) -> None:
    x, y = page.where("#rows span", TAUGHT["order"])
    desk.click((x - 55, y))
    page.click("button")
