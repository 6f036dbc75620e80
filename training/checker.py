"""What the checker is trained on: mostly numbers and identifiers, in many more fonts, and often set tight."""

from dataclasses import dataclass, replace
from pathlib import Path

import assets
from glyphs import OVERSAMPLE, Glyph, font
from samples import Samples
from typeset import Style

MIX = (12, 40, 37, 5, 4.5, 0.5, 1)


@dataclass
class TightStyle(Style):
    """Some fonts leave a dot or a comma hardly any room, which is when it gets lost."""

    squeeze: float = 0  # the share of its width that it loses

    def glyph(self, character: str) -> Glyph:
        glyph = super().glyph(character)
        if character not in ".,":
            return glyph
        lost = glyph.advance * self.squeeze
        return replace(glyph, left=glyph.left - round(lost / 2 * OVERSAMPLE), advance=glyph.advance - lost)


class CheckerSamples(Samples):
    def __init__(self, root: Path, use: str, seed: int) -> None:
        super().__init__(root, use, seed)
        self.texts.mix = MIX
        if use == "train":
            self.fonts += [font(path) for path in assets.web_fonts(root, use)]

    def styled(self, text: str) -> Style | None:
        style = super().styled(text)
        if style and style.hinting != "mono" and self.random.random() < 0.4:
            return TightStyle(**vars(style), squeeze=self.random.uniform(0.1, 0.4))
        return style
