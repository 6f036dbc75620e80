"""Sylpheed (GTK 2, French): open the address book from the menu, pick a book in its tree, and add a correspondent in a
dialog with tabs. Closing the address book saves it."""

from xml.etree import ElementTree

from _common import FRENCH, make_french, put
from desk import Desk

PACKAGES = ["sylpheed", "sylpheed-i18n", "locales"]
WINDOWS = ["Sylpheed"]
KEYS = ("carnet", "affiche", "prenom", "nom", "adresse", "remarque")
TAUGHT, *RUNS = (
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Médecins", "Dr Vasseur", "Hélène", "Vasseur", "cabinet@cardio-nord.test", "Cardiologue"),
        ("Fournisseurs", "Médilinge", "Karim", "Belkacem", "commandes@medilinge.test", "Blanchisserie, contrat 2025"),
        ("Laboratoires", "Biolab Ouest", "Anne-Sophie", "Le Goff", "as.legoff@biolab.test", "Résultats urgents"),
        ("Médecins", "Dr Perrin", "François", "Perrin", "fperrin@cabinet-gare.test", "Absent le mercredi"),
        ("Mutuelles", "Émile Noël", "Benoît", "Lemaître", "b.lemaitre@mutuelle-est.test", "Forfait de 30 €"),
    )
)
CARNETS = ["Fournisseurs", "Laboratoires", "Mutuelles", "Médecins"]  # As Sylpheed sorts them.
BOXES = {"sent": "outbox"} | {box: box for box in ("inbox", "draft", "queue", "trash", "junk")}
PROFILE = ".sylpheed-2.0"
XML = '<?xml version="1.0" encoding="UTF-8" ?>\n'
prepare = make_french


def serve(desk: Desk) -> None:
    folder, books = desk.folder / PROFILE, ""
    for number, name in enumerate([*CARNETS, "@Auto-registered"], 1):
        put(folder / f"addrbook-{number:06}.xml", f'{XML}<address-book name="{name}">\n</address-book>\n')
        books += f'<book name="{name}" file="addrbook-{number:06}.xml" />\n'
    put(folder / "addrbook--index.xml", f"{XML}<addressbook>\n<book_list>\n{books}</book_list>\n</addressbook>\n")
    put(
        folder / "accountrc",
        "[Account: 1]\naccount_name=Secrétariat\naddress=secretariat@clinique.test\nprotocol=5\nis_default=1\n",
    )
    boxes = "".join(f'<folderitem type="{kind}" name="{box}" path="{box}" />\n' for box, kind in BOXES.items())
    put(
        folder / "folderlist.xml",
        f'{XML}<folderlist>\n<folder type="mh" name="Courrier" path="Mail">\n{boxes}</folder>\n</folderlist>\n',
    )
    for box in BOXES:
        (desk.folder / "Mail" / box).mkdir(parents=True)


def start(desk: Desk) -> None:
    put(desk.folder / PROFILE / "sylpheedrc", "[Common]\nauto_update_check=0\nshow_trayicon=0\n")
    # The socket by which Sylpheed finds its running copy goes in the temporary folder.
    desk.start("sylpheed", env=FRENCH | {"TMPDIR": str(desk.folder)})
    desk.place("Sylpheed 3", 20, 20, 1100, 750)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((331, 53))
    desk.click((392, 78))
    desk.window("Carnet d'adresses")
    desk.settle()
    desk.click((125, 135 + 21 * CARNETS.index(TAUGHT["carnet"])))
    desk.click((192, 65))
    desk.click((243, 90))
    desk.window("dition des coordonn")
    desk.settle()
    for name in ("affiche", "prenom"):
        desk.type(TAUGHT[name])
        desk.key("Tab")
    desk.type(TAUGHT["nom"])
    desk.click((240, 107))
    desk.click((366, 264))
    desk.type(TAUGHT["adresse"])
    desk.click((366, 322))
    desk.type(TAUGHT["remarque"])
    desk.click((537, 280))
    desk.click((550, 376))
    desk.click((87, 372))


def saved(desk: Desk) -> list[dict]:
    """One record an address. Sylpheed numbers people from the clock, so the numbers give the order across books."""
    records = []
    for path in (desk.folder / PROFILE).glob("addrbook-0*.xml"):
        book = ElementTree.parse(path).getroot()
        for person in book.iter("person"):
            names = [book.get("name"), *map(person.get, ("cn", "first-name", "last-name"))]
            for address in [one.attrib for one in person.iter("address")] or [{}]:
                values = [*names, address.get("email"), address.get("remarks")]
                records.append((int(person.attrib["uid"]), dict(zip(KEYS, values, strict=True))))
    return [record for _, record in sorted(records, key=lambda pair: pair[0])]
