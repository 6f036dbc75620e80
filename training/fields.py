"""Draws filled fields, on which the `calibrate` example measures how typed values are checked."""

import argparse
from pathlib import Path
from random import Random

import clutter
import numpy as np
from PIL import Image
from samples import Samples
from typeset import Sheet, Style, typeset

SEED = 7
# How often each kind of text in `draw` comes up.
MIXES = {"fields": (36, 28, 22, 5, 3, 3, 3), "numbers": (0, 28, 22, 0, 0, 0, 0)}
THEMES = (  # paper, then ink
    ((255, 255, 255), (0, 0, 0)),
    ((255, 255, 255), (46, 52, 54)),
    ((45, 45, 45), (238, 238, 236)),
    ((53, 132, 228), (255, 255, 255)),
    ((240, 240, 240), (140, 140, 140)),
)


def draw(samples: Samples, weights: tuple[int, ...]) -> tuple[Image.Image, str]:
    """The inside of a field, with a caret after the value two times in three."""
    random, texts = samples.random, samples.texts
    while True:
        kinds = (texts.phrase, texts.number, texts.identifier, texts.jumble, texts.lone, texts.masked, texts.foreign)
        text = random.choices(kinds, weights)[0]()
        if style := samples.styled(text):
            break
    sheet = typeset(random, text, style)
    if random.random() < 2 / 3:
        top, bottom = clutter.line_box(random, sheet)
        sheet.fill(sheet.stops[-1], top, sheet.stops[-1] + 1, bottom)
    return coloured(random, sheet), text


def draw_reference(samples: Samples) -> tuple[Image.Image, str]:
    """A table's cell, with text of 13 px at 100 to 200 %."""
    random = samples.random
    text, size = samples.texts.reference(), 13.33 * random.choice((1, 1.25, 1.5, 1.75, 2))
    style = Style(
        random.choice(samples.fonts), size, random.choice(("light", "slight", "native")), random.random() < 0.5
    )
    return coloured(random, typeset(random, text, style)), text


def coloured(random: Random, sheet: Sheet) -> Image.Image:
    rows = slice(round(sheet.baseline - 1.3 * sheet.size), round(sheet.baseline + 0.5 * sheet.size))
    paper, ink = map(np.array, random.choice(THEMES))
    pixels = paper + sheet.ink[rows, sheet.stops[0] - 4 :, None] * (ink - paper)
    return Image.fromarray(pixels.round().astype(np.uint8))


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("work", type=Path, help="holds the unpacked packages in root/")
    options.add_argument(
        "--mix", choices=[*MIXES, "references"], default="fields", help="numbers has only numbers and identifiers"
    )
    options.add_argument("--count", type=int, default=4000)
    options.add_argument("--seed", type=int, default=SEED)
    arguments = options.parse_args()
    for use in ("unseen",) if arguments.mix == "references" else ("train", "test"):
        folder = arguments.work / f"{arguments.mix}-{use}"
        folder.mkdir(exist_ok=True)
        source, values = Samples(arguments.work / "root", use, arguments.seed), []
        for index in range(arguments.count):
            picture, value = draw(source, MIXES[arguments.mix]) if arguments.mix in MIXES else draw_reference(source)
            picture.save(folder / f"{index}.png", compress_level=1)
            values.append(value)
        (folder / "values.txt").write_text("\n".join(values), encoding="utf-8")
