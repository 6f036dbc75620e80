"""LibreOffice with a quiet profile, and its OpenDocument files."""

import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from desk import Desk

SPACES = {name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0" for name in ("office", "table", "text")}
SETTINGS = [
    ("Office.Common/Misc", "ShowTipOfTheDay", "false"),
    ("Office.Common/Misc", "FirstRun", "false"),
    ("Setup/Product", "ooSetupLastVersion", "99.9"),
    ("Setup/Office", "ooSetupInstCompleted", "true"),
    ("Office.Recovery/RecoveryInfo", "Enabled", "false"),
    ("Office.Common/Misc", "UseLocking", "false"),
    ("Office.Jobs/Jobs/org.openoffice.Office.Jobs:Job['UpdateCheck']/Arguments", "AutoCheckEnabled", "false"),
]


def write(path: Path, kind: str, body: str) -> None:
    """A minimal document; `kind` is `spreadsheet` or `text`."""
    spaces = " ".join(f'xmlns:{name}="{space}"' for name, space in SPACES.items())
    mime = f"application/vnd.oasis.opendocument.{kind}"
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("mimetype", mime)
        file.writestr(
            "content.xml",
            f'<office:document-content {spaces} office:version="1.2"><office:body>'
            f"<office:{kind}>{body}</office:{kind}></office:body></office:document-content>",
        )
        file.writestr(
            "META-INF/manifest.xml",
            '<manifest xmlns="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0" '
            'xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0" m:version="1.2">'
            f'<file-entry m:full-path="/" m:media-type="{mime}"/>'
            '<file-entry m:full-path="content.xml" m:media-type="text/xml"/></manifest>',
        )


def write_rows(path: Path, lines: list[list[str]]) -> None:
    def cell(text: str) -> str:
        kind = f'"float" office:value="{text}"' if text[0].isdigit() else '"string"'
        return f"<table:table-cell office:value-type={kind}><text:p>{text}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, line))}</table:table-row>" for line in lines)
    write(path, "spreadsheet", f'<table:table table:name="Mail"><table:table-column/>{body}</table:table>')


def rows(path: Path) -> list[list[str]]:
    """The texts of a spreadsheet's rows that are not empty."""
    with zipfile.ZipFile(path) as file:
        content = ElementTree.fromstring(file.read("content.xml"))
    found = [["".join(cell.itertext()) for cell in row] for row in content.iterfind(".//table:table-row", SPACES)]
    return [row for row in found if any(row)]


def launch(desk: Desk, path: Path) -> None:
    profile = desk.folder / ".config/libreoffice/4"
    (profile / ".lock").unlink(missing_ok=True)
    shutil.rmtree(profile / "user/backup", ignore_errors=True)
    (profile / "user").mkdir(parents=True, exist_ok=True)
    (profile / "user/registrymodifications.xcu").write_text(
        '<oor:items xmlns:oor="http://openoffice.org/2001/registry">'
        + "".join(
            f'<item oor:path="/org.openoffice.{node}">'
            f'<prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop></item>'
            for node, name, value in SETTINGS
        )
        + "</oor:items>"
    )
    desk.start("soffice", "--norestore", "--nologo", path, env={"SAL_USE_VCLPLUGIN": "gtk3"})
    window = desk.window(path.name)
    desk.settle(1.5)
    desk.call("wmctrl", "-ir", window, "-b", "remove,maximized_vert,maximized_horz")
    desk.place(path.name, 20, 20, 1200, 800)
    desk.settle(1)
