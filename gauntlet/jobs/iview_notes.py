"""View UI (iView, English): search the paper records for a hospital number, and lend the folder that is left in a modal
form, with a list, a date, a number, radio buttons and a tick."""

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Case note tracking"]
KEYS = ("number", "borrower", "department", "due", "volumes", "purpose")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("K40238", "Dr Amara Singh", "Oncology", "19/03/2027", "2", "Audit"),
        ("K40119", "Renée O'Callaghan", "Legal services", "30/04/2027", "3", "Complaint"),
        ("K40357", "Mr Hugh Featherstone-Baines", "Day surgery", "08/03/2027", "1", "Clinic"),
        ("K40170", "Sister Núñez", "Clinical coding", "12/05/2027", "4", "Audit"),
    )
]
PAGE = """<!doctype html><html lang="en"><title>Case note tracking</title><link rel="stylesheet" href="/view-design/dist/styles/iview.css">
<script src="/vue/dist/vue.min.js"></script><script src="/view-design/dist/iview.min.js"></script><script src="/view-design/dist/locale/en-US.js"></script>
<body><div id="app"></div><script>
iview.lang('en-US');
const names = ['Abbott', 'Banerjee', 'Clarke', 'Doyle', 'Evans', 'Farouk', 'Gill', 'Hughes', 'Iqbal', 'Jarvis', 'Kowalski'], given = ['Alice', 'Colin', 'Edith', 'Martin', 'Ruth'];
new Vue({el: '#app', template: `<div><Menu mode="horizontal" theme="dark" active-name="folders"><MenuItem name="folders">Case note tracking</MenuItem></Menu><div style="padding: 20px">
  <Input search placeholder="Hospital number or name" style="width: 300px; margin-bottom: 16px" @on-search="text => { search = text; page = 1; }" id="search"/>
  <Table border :columns="columns" :data="found.slice(page * 10 - 10, page * 10)"><template #action="{row}"><Button size="small" type="primary" @click="open(row)">Lend</Button></template></Table>
  <Page :total="found.length" :current.sync="page" style="margin-top: 16px"/></div>
  <Modal v-model="shown" :title="'Lend folder ' + loan.number" :mask-closable="false"><Form :label-width="110">
    <FormItem label="Borrower"><Input v-model="loan.borrower" id="borrower"/></FormItem>
    <FormItem label="Department"><Select v-model="loan.department"><Option v-for="one in departments" :key="one" :value="one">{{one}}</Option></Select></FormItem>
    <FormItem label="Due back"><DatePicker v-model="loan.due" format="dd/MM/yyyy" placeholder="dd/mm/yyyy" id="due"/></FormItem>
    <FormItem label="Volumes"><InputNumber v-model="loan.volumes" :min="1" :max="9"/></FormItem>
    <FormItem label="Purpose"><RadioGroup v-model="loan.purpose"><Radio label="Clinic"/><Radio label="Audit"/><Radio label="Complaint"/></RadioGroup></FormItem>
    <FormItem><Checkbox v-model="loan.remind">Send a reminder when due</Checkbox></FormItem></Form>
    <template #footer><Button @click="shown = false">Cancel</Button><Button type="primary" @click="save">Save</Button></template></Modal></div>`,
  data: {search: '', page: 1, shown: false, loan: {}, departments: ['Cardiology', 'Clinical coding', 'Day surgery', 'Legal services', 'Oncology'],
    folders: Array.from({length: 34}, (_, n) => ({number: 'K' + (40000 + n * 17), patient: `${names[n % 11]}, ${given[n % 5]}`, place: `Library, bay ${n % 8 + 1}`})),
    columns: [{title: 'Hospital number', key: 'number'}, {title: 'Patient', key: 'patient'}, {title: 'Location', key: 'place'}, {title: 'Action', slot: 'action', width: 140}]},
  computed: {found() { return this.folders.filter(one => (one.number + one.patient).toLowerCase().includes(this.search.toLowerCase())); }},
  async created() { (await (await fetch('/records')).json()).forEach(this.move); },
  methods: {
    move(loan) { this.folders.find(one => one.number === loan.number).place = loan.department; },
    open({number}) { this.loan = {number, borrower: '', department: '', due: '', volumes: 1, purpose: 'Clinic', remind: false}; this.shown = true; },
    async save() {
      if (!this.loan.borrower || !this.loan.department || !this.loan.due) return this.$Message.error('Borrower, department and date are required');
      const loan = {...this.loan, due: this.loan.due.toLocaleDateString('en-GB'), volumes: String(this.loan.volumes)};
      await fetch('/', {method: 'POST', body: JSON.stringify(loan)});
      this.move(loan); this.shown = false; this.$Message.success({content: `Folder ${loan.number} is on loan`, duration: 4});
    }}});
</script>"""


def prepare() -> None:
    npm("web-iview", "view-design@4.7.0", "vue@2.7.16")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-iview", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.shows("K40000")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.fill("#search input", TAUGHT["number"])
    desk.key("Return")
    page.click("button", "Lend")
    page.fill("#borrower input", TAUGHT["borrower"])
    page.click(".ivu-modal .ivu-select-selection")
    page.click(".ivu-select-item", TAUGHT["department"])
    page.fill("#due input", TAUGHT["due"])
    page.click(".ivu-modal-header-inner")
    page.replace(".ivu-input-number-input", TAUGHT["volumes"])
    page.click(".ivu-radio-wrapper", TAUGHT["purpose"])
    page.click(".ivu-checkbox")
    page.click("button", "Save")
    page.shows("on loan")


def stored(values: dict) -> dict:
    return values | {"remind": True}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
