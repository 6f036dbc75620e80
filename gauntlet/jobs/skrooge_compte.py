"""Skrooge (KDE, French): open the page of accounts, add a bank account in the form under the table, and save the
file."""

from _common import FRENCH, make_french, put, query
from _web import must
from desk import Desk

PACKAGES = ["skrooge", "breeze-icon-theme", "locales"]
WINDOWS = ["Skrooge"]
KEYS = ("banque", "compte", "solde", "numero", "adresse", "commentaire")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Banque Postale", "Régie des repas", "1500", "00218845731", "12 rue Carnot, Niort", "Ouvert pour le self."),
        (
            "Crédit Agricole",
            "Dons à l'hôpital",
            "320",
            "74410092265",
            "3 place de l'Église, Melle",
            "Signature du directeur et de l'économe",
        ),
        (
            "Trésor public",
            "Dépôts des résidents",
            "12840",
            "10071790004",
            "40 avenue de Paris, Niort",
            "Relevé chaque mois",
        ),
        (
            "Société Générale",
            "Crèche",
            "75",
            "30003015502",
            "8 quai Métayer, Saint-Maixent-l'École",
            "Clôture prévue en 2028.",
        ),
    )
]
ENV = FRENCH | {"QTWEBENGINE_DISABLE_SANDBOX": "1"}
FIELDS = {
    "banque": (590, 841),
    "compte": (575, 868),
    "solde": (535, 922),
    "numero": (1100, 895),
    "adresse": (1350, 841),
    "commentaire": (1350, 868),
}
prepare = make_french


def serve(desk: Desk) -> None:
    put(desk.folder / "caisse.qif", "!Type:Bank\nD01/02/2025\nT250.00\nPFonds de caisse\n^\n")
    must(desk, "skroogeconvert", "--in", "caisse.qif", "--out", "vide.sqlite", env=ENV)
    query(desk.folder / "vide.sqlite", "update unit set t_name = 'Euro', t_symbol = '€', t_type = '1'")
    must(desk, "skroogeconvert", "--in", "vide.sqlite", "--out", "regie.skg", env=ENV)


def start(desk: Desk) -> None:
    for left in (".regie.skg.wrk", ".config/skroogerc"):
        (desk.folder / left).unlink(missing_ok=True)
    desk.start("skrooge", desk.folder / "regie.skg", env=ENV)
    desk.window("regie")
    desk.settle(2)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((100, 196))
    desk.settle(2)
    for key, point in FIELDS.items():
        desk.click(point)
        desk.type(TAUGHT[key])
    desk.click((1466, 949))
    desk.settle(1)
    desk.click((250, 59))
    desk.settle(1)


def saved(desk: Desk) -> list[dict]:
    """Reads a copy, because the converter would take the open file's lock. The first account was there before."""
    (desk.folder / "copie.skg").write_bytes((desk.folder / "regie.skg").read_bytes())
    (copy := desk.folder / "copie.sqlite").unlink(missing_ok=True)
    must(desk, "skroogeconvert", "--in", "copie.skg", "--out", copy, env=ENV)
    return query(
        copy,
        """select b.t_name banque, a.t_name compte, t_number numero, t_agency_address adresse, a.t_comment commentaire,
        (select printf('%g', sum(f_value)) from suboperation join operation o on o.id = rd_operation_id where rd_account_id = a.id) solde
        from account a join bank b on b.id = rd_bank_id where a.id > 1 order by a.id""",
    )
