"""Finds the fonts and word lists that `scripts/train` unpacked."""

import csv
from functools import cache
from pathlib import Path


def table(name: str) -> list[dict[str, str]]:
    with (Path(__file__).parent / name).open(encoding="utf-8", newline="") as rows:
        return list(csv.DictReader(rows, delimiter="\t"))


@cache
def files(root: Path) -> dict[str, Path]:
    return {path.name: path for path in sorted(root.rglob("*")) if path.is_file()}


def fonts(root: Path, use: str) -> list[Path]:
    """The font files for `use`, each repeated in proportion to its weight."""
    found = []
    for row in table("fonts.tsv"):
        if row["use"] == use:
            names = row["files"].split()
            for name in names:
                found += [files(root)[name]] * round(12 * int(row["weight"]) / len(names))
    return found


def web_fonts(root: Path, use: str) -> list[Path]:
    """The same for the families of the web, in the styles that each has."""
    families = [row["family"] for row in table("web-fonts.tsv") if row["use"] == use]
    styles = ["400-normal"] * 5 + ["500-normal", "700-normal", "700-normal"]
    names = (f"{family}-latin-{style}.woff" for family in families for style in styles)
    return [files(root)[name] for name in names if name in files(root)]


def word_lists(root: Path) -> list[list[str]]:
    """The word lists, each repeated in proportion to its weight."""
    found = []
    for row in table("words.tsv"):
        words = files(root)[row["file"]].read_text(encoding="utf-8").split()
        found += [[word for word in words if not word.endswith("'s")]] * int(row["weight"])
    return found
