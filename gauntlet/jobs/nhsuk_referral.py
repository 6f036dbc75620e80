"""NHS.UK frontend (English): refer a patient, with a date of birth in three boxes, a clinic that completes itself,
radio buttons and a reason, then check the answers and send them."""

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Outpatient referrals"]
KEYS = ("patient", "number", "day", "month", "year", "clinic", "priority", "reason")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        (
            "Margaret Ellison",
            "485 777 3456",
            "14",
            "3",
            "1951",
            "Cardiology",
            "Urgent",
            "Breathless on stairs for six weeks.",
        ),
        (
            "Siobhán O'Donnell",
            "943 476 5919",
            "2",
            "11",
            "1988",
            "Dermatology",
            "Routine",
            "Eczema on both hands, no better after two courses of steroid cream.",
        ),
        (
            "Tom Ng",
            "401 023 2137",
            "27",
            "7",
            "1964",
            "Gastroenterology",
            "Two-week wait",
            "Weight loss of 8 kg; iron is low.",
        ),
        (
            "José Whitfield-Ramos",
            "620 118 9043",
            "9",
            "12",
            "2003",
            "Trauma and orthopaedics",
            "Routine",
            "Left knee gives way. Patient's physiotherapist asks for an opinion.",
        ),
    )
]
PAGE = """<!doctype html><html lang="en"><title>Outpatient referrals</title><link rel="stylesheet" href="/nhsuk-frontend/dist/nhsuk.css">
<link rel="stylesheet" href="/accessible-autocomplete/dist/accessible-autocomplete.min.css"><script src="/accessible-autocomplete/dist/accessible-autocomplete.min.js"></script>
<body><header style="background: #005eb8; color: white; padding: 18px 0"><div class="nhsuk-width-container">Outpatient referrals</div></header>
<div class="nhsuk-width-container"><main class="nhsuk-main-wrapper"><div class="nhsuk-grid-row"><div class="nhsuk-grid-column-two-thirds" id="main"></div></div></main></div><script>
const main = document.getElementById('main'), group = html => `<div class="nhsuk-form-group">${html}</div>`;
const label = (name, text) => `<label class="nhsuk-label" for="${name}">${text}</label>`;
const input = (name, text, width) => group(label(name, text) + `<input class="nhsuk-input nhsuk-input--width-${width}" id="${name}" name="${name}" required autocomplete="off">`);
const set = (text, html) => group(`<fieldset class="nhsuk-fieldset"><legend class="nhsuk-fieldset__legend">${text}</legend>${html}</fieldset>`);
main.innerHTML = `<h1 class="nhsuk-heading-l">Refer a patient</h1><form>` + input('patient', 'Full name', 20) + input('number', 'NHS number', 10)
  + set('Date of birth', '<div class="nhsuk-hint">For example, 15 6 1984</div><div class="nhsuk-date-input">' + [['day', 'Day', 2], ['month', 'Month', 2], ['year', 'Year', 4]].map(one => `<div class="nhsuk-date-input__item">${input(...one)}</div>`).join('') + '</div>')
  + group(label('clinic', 'Clinic') + '<div id="clinics"></div>')
  + set('Priority', '<div class="nhsuk-radios nhsuk-radios--inline">' + ['Routine', 'Urgent', 'Two-week wait'].map((text, n) => `<div class="nhsuk-radios__item"><input class="nhsuk-radios__input" type="radio" name="priority" id="p${n}" value="${text}" required><label class="nhsuk-label nhsuk-radios__label" for="p${n}">${text}</label></div>`).join('') + '</div>')
  + group(label('reason', 'Reason for referral') + '<textarea class="nhsuk-textarea" id="reason" name="reason" rows="4" required></textarea>') + '<button class="nhsuk-button">Continue</button></form>';
accessibleAutocomplete({element: document.getElementById('clinics'), id: 'clinic', name: 'clinic', required: true,
  source: ['Audiology', 'Cardiology', 'Dermatology', 'Endocrinology', 'Gastroenterology', 'Neurology', 'Paediatric cardiology', 'Rheumatology', 'Trauma and orthopaedics', 'Urology']});
document.forms[0].onsubmit = event => {
  event.preventDefault();
  const record = Object.fromEntries(new FormData(event.target));
  const rows = {'Full name': record.patient, 'NHS number': record.number, 'Date of birth': `${record.day}/${record.month}/${record.year}`, Clinic: record.clinic, Priority: record.priority, Reason: record.reason};
  main.innerHTML = '<h1 class="nhsuk-heading-l">Check your answers</h1><dl class="nhsuk-summary-list">' + Object.entries(rows).map(([key, value]) =>
    `<div class="nhsuk-summary-list__row"><dt class="nhsuk-summary-list__key">${key}</dt><dd class="nhsuk-summary-list__value">${value}</dd></div>`).join('') + '</dl><button class="nhsuk-button" id="send">Send referral</button>';
  scrollTo(0, 0);
  document.getElementById('send').onclick = async () => {
    const number = await (await fetch('/', {method: 'POST', body: JSON.stringify(record)})).text();
    main.innerHTML = `<h1 class="nhsuk-heading-l">Referral sent</h1><p>Its reference is RF-${number}.</p><a href="/">Refer another patient</a>`;
  };
};
</script>"""


def prepare() -> None:
    npm("web-nhsuk", "nhsuk-frontend@9.1.0", "accessible-autocomplete@3.0.1")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-nhsuk", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.shows("Refer a patient")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.fill("#patient", TAUGHT["patient"])
    for key in ("number", "day", "month", "year"):
        desk.key("Tab")
        desk.type(TAUGHT[key])
    page.fill("#clinic", TAUGHT["clinic"])
    page.click(".autocomplete__option", TAUGHT["clinic"])
    page.click(".nhsuk-radios__label", TAUGHT["priority"])
    page.fill("#reason", TAUGHT["reason"])
    page.click("button", "Continue")
    page.click("#send")
    page.shows("Referral sent")


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
