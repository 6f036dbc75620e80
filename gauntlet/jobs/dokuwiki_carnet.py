"""DokuWiki (French): search the IT department's wiki for a machine's number, open its page, add a line at the end of
its log, and save with a summary and a tick."""

import gzip

from _common import put
from _web import Desk, Page, launch, must, url

PACKAGES = ["chromium", "php-cli", "php-xml", "dokuwiki"]
WINDOWS = ["Wiki informatique"]
KEYS = ("numero", "ligne", "resume")
TAUGHT = dict(zip(KEYS, ("INV2041", "Le 12 mars, four remplacé par le prestataire.", "Dépannage"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("INV3187", "Le 2 avril, ajout de deux disques de 4 To.", "Extension du stockage"),
        ("INV1563", "Batteries changées, essai de 20 minutes réussi.", "Entretien annuel"),
        ("INV2790", "Mise à jour du micrologiciel en version 7.2.", "Correctif de sécurité"),
    )
]
MACHINES = {
    "inv1563": "Onduleur de la salle des serveurs",
    "inv2041": "Copieur des admissions",
    "inv2218": "Copieur de la direction",
    "inv2790": "Commutateur du laboratoire",
    "inv3187": "Serveur de sauvegarde",
}
WIKI = "/usr/share/dokuwiki"
SETTINGS = """<?php $conf = array_merge($conf, ['title' => 'Wiki informatique', 'lang' => 'fr', 'useheading' => 1,
  'savedir' => dirname(__DIR__) . '/data', 'useacl' => 1, 'updatecheck' => 0, 'dnslookups' => 0, 'license' => '']);"""
FOLDERS = "attic cache index locks log media media_attic media_meta meta pages tmp"


def original(name: str) -> str:
    return (
        f"====== {MACHINES[name]} ======\n\nNuméro d'inventaire : {name.upper()}\n\n"
        "===== Carnet d'entretien =====\n\nMise en service en janvier 2023.\n\n"
    )


def serve(desk: Desk) -> None:
    for name in FOLDERS.split():
        (desk.folder / "data" / name).mkdir(parents=True)
    put(desk.folder / "conf/local.php", SETTINGS)
    put(desk.folder / "conf/acl.auth.php", "* @ALL 1\n* @user 8\n")
    put(desk.folder / "conf/plugins.local.php", "<?php $plugins['testing'] = 0;")
    secret = desk.call("php", "-r", "echo password_hash('gauntlet', PASSWORD_BCRYPT);").stdout
    put(desk.folder / "conf/users.auth.php", f"lroux:{secret}:Lucie Roux:lroux@clinique.test:user\n")
    put(desk.folder / "first.php", "<?php define('DOKU_CONF', __DIR__ . '/conf/');")
    put(desk.folder / "data/pages/start.txt", "====== Accueil ======\n\nChaque machine du parc a sa fiche.\n")
    for name in MACHINES:
        put(desk.folder / f"data/pages/parc/{name}.txt", original(name))
    php = ("php", "-d", f"auto_prepend_file={desk.folder}/first.php", "-d", f"session.save_path={desk.folder}")
    must(desk, *php, f"{WIKI}/bin/indexer.php")
    launch(desk, *php, "-d", "display_errors=0", "-S", "127.0.0.1:PORT", "-t", WIKI)


def start(desk: Desk) -> Page:
    for path in [*desk.folder.glob("data/locks/*.lock"), *desk.folder.glob("data/cache/*/*.draft")]:
        path.unlink()
    page = Page(desk, url(desk, "/doku.php?do=login"), "--accept-lang=fr")
    page.sign_in({"u": "lroux", "p": "gauntlet"}, "/doku.php?id=start")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.fill("#qsearch__in", TAUGHT["numero"])
    desk.key("Return")
    page.click(".search_results dt a")
    page.shows("Mise en service")
    page.click("#dokuwiki__pagetools .edit a")
    page.click("#wiki__text")
    desk.key("ctrl+End")
    desk.type(TAUGHT["ligne"])
    page.fill("#edit__summary", TAUGHT["resume"])
    page.click("[name=minor]")
    page.click("#edbtn__save")
    page.until("document.querySelector('.mode_show')")


def stored(values: dict) -> dict:
    return values | {"mineure": True}


def saved(desk: Desk) -> list[dict]:
    """Each revision that the person saved, with what it adds to the page."""
    log, records = desk.folder / "data/meta/_dokuwiki.changes", []
    texts = {f"parc:{name}": original(name).strip() for name in MACHINES}
    for line in log.read_text().splitlines() if log.exists() else []:
        date, _, kind, name, user, summary = line.split("\t")[:6]
        if user:
            revision = desk.folder / f"data/attic/{name.replace(':', '/')}.{date}.txt.gz"
            text = gzip.decompress(revision.read_bytes()).decode().strip()
            added, texts[name] = text.removeprefix(texts.get(name, "")).strip(), text
            number = name.removeprefix("parc:").upper()
            records.append({"numero": number, "ligne": added, "resume": summary, "mineure": kind == "e"})
    return records
