"""Labelled crops, cut and scaled as `crates/lea-vision/src/ocr/strip.rs` does it."""

import io
from pathlib import Path
from random import Random

import assets
import clutter
import numpy as np
from alphabet import GAP, Mark, marks
from glyphs import font
from PIL import Image, ImageFilter
from texts import Texts
from typeset import Sheet, Style, typeset, with_ligatures

ROWS = 24
INK_ROWS = 22
LEAST_HEIGHT = 9  # flatter ink keeps its size, which is all that tells a dot from a bullet
MARGIN = 4
WIDEST = 440
FOREIGN = (
    (0x4E00, 0x6FFF),
    (0x3041, 0x30F6),
    (0xAC00, 0xB0FF),
    (0x5D0, 0x5EA),
    (0xFE8F, 0xFEF4),
    (0xE01, 0xE2E),
    (0x905, 0x939),
)


def degrade(random: Random, ink: np.ndarray, size: float) -> np.ndarray:
    """What a remote desktop may do: rescale, blur, compress."""
    kind = random.random()
    if kind > 0.2 or (size < 13 and random.random() < 0.6):
        return ink
    picture = Image.fromarray((ink * 200 + 28).astype(np.uint8))
    if kind < 0.1:
        scale = random.uniform(min(max(11.5 / size, 0.6), 1), 1.6)
        shape = (round(picture.width * scale), round(picture.height * scale))
        picture = picture.resize(shape, random.choice((Image.Resampling.BILINEAR, Image.Resampling.BICUBIC)))
    elif kind < 0.12:
        picture = picture.filter(ImageFilter.GaussianBlur(random.uniform(0.02, 0.045) * size))
    if kind > 0.12 or kind < 0.02:
        packed = io.BytesIO()
        picture.save(packed, "JPEG", quality=random.randint(35, 92))
        picture = Image.open(packed)
    return np.abs(np.asarray(picture, np.float32) - 28) / 200


def cut(random: Random, ink: np.ndarray) -> tuple[np.ndarray, int]:
    """The box around the ink, as the line finder might draw it, and its first column."""
    strong = ink >= ink.max() * random.uniform(0.12, 0.25)
    rows, columns = np.flatnonzero(strong.any(1)), np.flatnonzero(strong.any(0))
    top, bottom = rows[0], rows[-1] + 1
    if random.random() < 0.12:
        top, bottom = max(top - random.randint(0, 2), 0), bottom + random.randint(0, 2)
    shaved = len(columns) > 12 and strong[:, columns[-1] - 3 : columns[-1]].any(0).all() and random.random() < 0.08
    crop = ink[top:bottom, columns[0] : columns[-1] + (0 if shaved else 1)]  # cutting off a caret may take a column
    if random.random() < 0.12:
        slope = np.linspace(random.uniform(-0.12, 0.12), random.uniform(-0.12, 0.12), len(crop), dtype=np.float32)
        crop = np.abs(crop + slope[:, None] * crop.max())
    return crop / max(crop.max(), 1e-3), int(columns[0])


def scale(crop: np.ndarray, step: float) -> np.ndarray:
    """Centres `crop` on ROWS rows, with MARGIN columns on each side and a width that is a multiple of 4."""
    height, width = crop.shape
    columns = -(-(int(np.ceil(width / step)) + 2 * MARGIN) // 4) * 4
    pad = int(12 * step) + 4
    padded = np.zeros((height + 2 * pad, width + 2 * pad), np.float32)
    padded[pad:-pad, pad:-pad] = crop
    left, top = pad - MARGIN * step, pad + (height - ROWS * step) / 2
    box = (left, top, left + columns * step, top + ROWS * step)
    return np.asarray(Image.fromarray(padded).resize((columns, ROWS), Image.Resampling.BILINEAR, box))


class Samples:
    def __init__(self, root: Path, use: str, seed: int) -> None:
        self.random = Random(seed)
        self.texts = Texts(self.random, assets.word_lists(root))
        # The reader is small. Trained on the web's fonts too, it read those of real screens worse.
        web = [] if use == "train" else assets.web_fonts(root, use)
        self.fonts = [font(path) for path in assets.fonts(root, use) + web]
        icons = [font(path) for path in sorted(set(assets.fonts(root, "icons")))]
        self.icons = [(each, sorted(code for code in each.characters if code >= "\ue000")) for each in icons]
        self.foreign = [font(path) for path in assets.fonts(root, "foreign")]

    def styled(self, text: str) -> Style | None:
        for _ in range(8):
            chosen = self.random.choice(self.fonts)
            if chosen.characters.issuperset(text.replace(GAP, "").replace("\u202f", "")):
                return Style.pick(self.random, chosen)
        return None

    def text(self) -> tuple[str, Style]:
        random = self.random
        while True:
            if random.random() < 0.012:
                first, last = random.choice(FOREIGN)
                text = "".join(chr(random.randint(first, last)) for _ in range(random.randint(1, 6)))
                fonts = [each for each in self.foreign if each.characters.issuperset(text)]
                if fonts:
                    return text, Style(fonts[0], random.choice((12, 14, 16, 22)), "light", whole_advances=True)
                continue
            text = self.texts.any()
            if random.random() < 0.07:
                text = text[:12].strip() + GAP + self.texts.any()[:10].strip()
            if style := self.styled(text):
                return with_ligatures(text, style.font) if random.random() < 0.5 else text, style

    def icon(self, size: float) -> np.ndarray:
        random = self.random
        if random.random() < 0.45:
            return clutter.control(random, round(size * random.uniform(0.8, 1.3)))
        return clutter.pictogram(random, *random.choice(self.icons), 2 * round(size * random.uniform(0.5, 0.75)))

    def decorate(self, sheet: Sheet, text: str) -> None:
        random, kind = self.random, self.random.random()
        at = random.choice((0, random.randrange(len(text))))
        if kind < 0.08 and text[at].isalnum() and len(text) > 1:
            clutter.underline(random, sheet, sheet.stops[at], sheet.stops[at + 1])
        elif 0.08 < kind < 0.135 and "_" not in text:
            clutter.underline(random, sheet, sheet.stops[0], sheet.stops[-1])
        elif 0.135 < kind < 0.15:
            clutter.squiggle(random, sheet)
        elif 0.15 < kind < 0.18:
            clutter.frame(random, sheet)
        elif 0.2 < kind < 0.21 and GAP not in text:
            clutter.highlight(random, sheet)
        elif 0.215 < kind < 0.225:
            clutter.terminal_cursor(random, sheet)
        if GAP in text and random.random() < 0.2:
            clutter.divider(random, sheet, text.index(GAP))
        elif random.random() < (0.5 if text[0] in "•●*" else 0.12):
            clutter.caret(random, sheet)

    def sheet(self) -> tuple[Sheet, list[Mark]]:
        random, kind = self.random, self.random.random()
        text, style = self.text()
        if kind < 0.08:
            sheet = typeset(random, "", style)
            if kind < 0.008:
                random.choice((clutter.caret, clutter.caret, clutter.terminal_cursor))(random, sheet)
                return sheet, []
            sides = (True, False) if kind < 0.025 else (True,)
            return sheet, [clutter.place_icon(random, sheet, self.icon(style.size), before) for before in sides]
        sheet = typeset(random, text, style)
        self.decorate(sheet, text)
        answer = marks(text, sheet.pens)
        if kind < 0.16:
            before = kind < 0.135
            answer.insert(
                0 if before else len(answer), clutter.place_icon(random, sheet, self.icon(style.size), before)
            )
        return sheet, answer

    def next(self) -> tuple[np.ndarray, list[Mark]]:
        """A strip, and its label in the strip's columns."""
        while True:
            sheet, answer = self.sheet()
            if sheet.ink.max() < 0.1:
                continue
            ink = degrade(self.random, sheet.ink, sheet.size)
            crop, first = cut(self.random, ink)
            step, zoom = max(len(crop), LEAST_HEIGHT) / INK_ROWS, ink.shape[1] / sheet.ink.shape[1]
            for mark in answer:
                mark.left, mark.right = (MARGIN + (x * zoom - first) / step for x in (mark.left, mark.right))
            if crop.shape[1] / step <= WIDEST:
                return scale(crop, step), answer
