"""Django's admin (English): add an order with as many inline rows as it has lines, through the "Add another" link."""

from _django import open_list, prepare, serve_admin  # noqa: F401
from _web import PACKAGES, Desk, Page, execute, query  # noqa: F401

WINDOWS = ["Django"]
LOOPS = True


def order(number: str, customer: str, *lines: tuple[str, str, str]) -> dict:
    keys = ("product", "quantity", "price")
    return {"number": number, "customer": customer, "lines": [dict(zip(keys, line, strict=True)) for line in lines]}


TAUGHT = order("PO-3107", "Harbour Dental", ("Copy paper A4", "20", "4.35"), ("Stapler", "3", "11.90"))
RUNS = [
    order("PO-3112", "Kingsley Farm", ("Toner, black", "2", "64.00")),
    order(
        "PO-3126",
        "Westgate School",
        ("Whiteboard marker", "48", "1.15"),
        ("Copy paper A3", "10", "8.70"),
        ("Copy paper A4", "150", "3.95"),
        ("Glue stick", "60", "0.85"),
        ("Ring binder", "35", "2.40"),
        ("Scissors", "12", "3.25"),
        ("Staples", "25", "0.99"),
        ("Stapler", "4", "11.90"),
        ("Envelopes C5", "500", "0.06"),
        ("Toner, cyan", "1", "78.50"),
        ("Desk lamp", "6", "24.00"),
        ("Address labels", "8", "5.60"),
    ),
    order(
        "PO-3140",
        "O'Neill & Sons",
        ("Envelopes C5", "250", "0.07"),
        ("Ring binder", "10", "2.55"),
        ("Ring binder", "10", "2.55"),
        ("Toner, black", "1", "66.00"),
        ("Address labels", "5", "5.80"),
    ),
]
MODELS = """class Product(Model):
    name = CharField(max_length=80)
    def __str__(self): return self.name
class Order(Model):
    number, customer = CharField("order number", max_length=20), CharField(max_length=80)
    def __str__(self): return self.number
class Line(Model):
    order, product = ForeignKey(Order, CASCADE), ForeignKey(Product, PROTECT)
    quantity, price = PositiveIntegerField(), DecimalField("unit price", max_digits=8, decimal_places=2)
    class Meta: verbose_name = "order line"
"""
ADMIN = """class Lines(admin.TabularInline): model, extra = Line, 1
admin.site.register(Product)
admin.site.register(Order, inlines=[Lines], list_display=["number", "customer"])"""


def serve(desk: Desk) -> None:
    serve_admin(desk, MODELS, ADMIN)
    products = sorted({line["product"] for values in [TAUGHT, *RUNS] for line in values["lines"]})
    execute(
        desk.folder / "office.db", "".join(f"insert into office_product (name) values ('{name}');" for name in products)
    )


def start(desk: Desk) -> Page:
    return open_list(desk, "order")


def demonstrate(desk: Desk, page: Page) -> None:
    page.click(".object-tools .addlink")
    page.fill("#id_number", TAUGHT["number"])
    page.fill("#id_customer", TAUGHT["customer"])
    for n, line in enumerate(TAUGHT["lines"]):
        if n:
            page.click(".add-row a")
        page.pick(f"#id_line_set-{n}-product", line["product"])
        page.fill(f"#id_line_set-{n}-quantity", line["quantity"])
        desk.key("Tab")
        desk.type(line["price"])
    page.click("[name=_save]")
    page.shows("added successfully")


def saved(desk: Desk) -> list[dict]:
    base = desk.folder / "office.db"
    lines = """select name product, cast(quantity as text) quantity, printf('%.2f', price) price
        from office_line l join office_product p on p.id = product_id where order_id = {} order by l.id"""
    return [
        {"number": one["number"], "customer": one["customer"], "lines": query(base, lines.format(one["id"]))}
        for one in query(base, "select * from office_order order by id")
    ]
