"""A read-only date field that takes its value from a calendar."""

from _page import PACKAGES, WINDOWS, Site, fill  # noqa: F401
from desk import Browser, Desk

TAUGHT = {"guest": "Dupont", "date": "14/03/2027"}
RUNS = [{"guest": "Martin", "date": "23/03/2027"}, {"guest": "Garnier", "date": "06/04/2027"}]
SITE = Site("""<style>#calendar {position: absolute; left: 60px; background: white; border: 1px solid #888; padding: 8px}
#days {display: grid; grid-template-columns: repeat(7, 38px); text-align: center; line-height: 32px}
#days span:hover {background: #cde}</style><h2>Booking</h2><label>Guest</label><input id=guest>
<label>Arrival</label><input id=date readonly onclick="show(0)"> <button onclick="save({guest: guest.value, date: date.value})">Save</button>
<div id=calendar hidden><center><a onclick="show(-1)">&lt;</a> &nbsp; <b id=heading></b> &nbsp; <a onclick="show(1)">&gt;</a></center><div id=days></div></div>
<script>let month = 2;
function show(step) {
  const first = new Date(2027, month += step, 1), count = new Date(2027, month + 1, 0).getDate();
  heading.textContent = first.toLocaleDateString('en-GB', {month: 'long', year: 'numeric'});
  days.innerHTML = 'Mo Tu We Th Fr Sa Su'.replace(/\\w+/g, '<b>$&</b>') + '<i></i>'.repeat((first.getDay() + 6) % 7)
    + Array.from({length: count}, (_, n) => `<span onclick="pick(${n + 1})">${n + 1}</span>`).join('');
  calendar.hidden = false;
}
function pick(day) { date.value = new Date(2027, month, day).toLocaleDateString('en-GB'); calendar.hidden = true }</script>""")
serve, start, saved = SITE.serve, SITE.start, SITE.saved


def demonstrate(desk: Desk, page: Browser) -> None:
    fill(page, "#guest", TAUGHT["guest"])
    page.click("#date")
    page.click("#days span", "14")
    page.click("button")
