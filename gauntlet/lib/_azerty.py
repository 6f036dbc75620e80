"""The keys that a typist presses on a French keyboard, as X11 keycodes in xdotool's notation."""

import unicodedata

SHIFT, CAPS_LOCK, ALT_GR, ACCENT = 50, 66, 108, 34
# Runs of neighbouring keys: the first keycode, then what they give alone, with Shift and with AltGr.
ROWS = (
    (10, "&é\"'(-è_çà)=", "1234567890°+", " ~#{[|`\\^@]}"),
    (24, "azertyuiop $", "AZERTYUIOP £", "  €        ¤"),
    (38, "qsdfghjklmù²", "QSDFGHJKLM%", ""),
    (51, "*wxcvbn,;:!", "µWXCVBN?./§", ""),
    (94, "<", ">", ""),
)
KEYS = {" ": "65", "\t": "23", "\n": "36"} | {
    character: f"{held}{code}"
    for first, *levels in ROWS
    for held, level in zip(("", f"{SHIFT}+", f"{ALT_GR}+"), levels, strict=True)
    for code, character in enumerate(level, first)
    if character != " "
}
# With Shift, the keys of these capitals give a digit or a sign.
LOCKED = "ÉÈÇÀÙ"
DEAD_KEYS = {"\N{COMBINING CIRCUMFLEX ACCENT}": f"{ACCENT}", "\N{COMBINING DIAERESIS}": f"{SHIFT}+{ACCENT}"}


def strokes(character: str) -> list[str]:
    if character in KEYS:
        return [KEYS[character]]
    if character in LOCKED:
        return [f"{CAPS_LOCK}", KEYS[character.lower()], f"{CAPS_LOCK}"]
    parts = unicodedata.normalize("NFD", character)
    if parts[0] in "aeiouyAEIOUY" and parts[1:] in DEAD_KEYS:
        return [DEAD_KEYS[parts[1:]], KEYS[parts[0]]]
    raise ValueError(f"a French keyboard has no {character!r}")
