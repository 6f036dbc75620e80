"""Random strings like those that office software shows and its users type."""

import string
from random import Random

from alphabet import LETTERS

SHORT_WORDS = (
    "the of to in is it if a an and or on at as by for all no not new OK I ID will file fill list line "
    "le la les de des du un une et ou où à au en il Il ils est été ne pas par sur ce ça dû là sûr très"
).split()
ACCENTED = [letter for letter in LETTERS if letter.isalpha() and letter >= "À"]
SYMBOLS = [letter for letter in LETTERS if not letter.isalnum() or letter in "²³½¼¾µª"]
ACCENTS = {"A": "ÀÀÂÄÁÅ", "E": "ÉÉÉÈÊË", "I": "ÎÏÍ", "O": "ÔÖÓØŒ", "U": "ÙÛÜÚ", "C": "Ç", "N": "Ñ"}
OTHER_LATIN = "łŁőűčČšŠžŽřěćńśźżąęğşışțăāēūđ"
OTHER_SYMBOLS = "≤≥≠≈∞√∑∆ΩπλΔ₹₽₩‰†‡¤¬"
SCRIPTS = ("бвгджзийклмнптфцчшщыьэюяаеиорс", "αβγδεζηθλξπρσςτφχψωάέήο", "БГДЖЗИЙЛПФЦЧШЫЭЮЯ")
BRACKETS = ("()", "()", "()", "[]", "{}", "<>", '""', "“”", "''", ("« ", " »"), "«»")
ENDINGS = (":", ":", " :", " :", ".", ".", "...", "...", "…", "?", " ?", "!", " !", " *", "*", ",", ";", " ;", "(s)")
JOINTS = [" "] * 36 + [", ", ", ", "-", "-", ". ", ": ", " - ", " – ", " — ", " / ", "/", " & ", " | ", " = ", " > "]


class Texts:
    def __init__(self, random: Random, word_lists: list[list[str]]) -> None:
        self.random, self.word_lists = random, word_lists
        self.mix: tuple[float, ...] = (48, 17, 14, 9, 8, 1.5, 2.5)  # how often `any` draws each kind

    def any(self) -> str:
        kinds = (self.phrase, self.number, self.identifier, self.jumble, self.lone, self.masked, self.foreign)
        return self.random.choices(kinds, self.mix)[0]()

    def some(self, characters: str | list[str], least: int, most: int) -> str:
        return "".join(self.random.choices(characters, k=self.random.randint(least, most)))

    def digits(self, least: int, most: int) -> str:
        return self.some("00112345678901234567890", least, most)

    def word(self) -> str:
        random = self.random
        if random.random() < 0.2:
            return random.choice(SHORT_WORDS)
        word = min(random.choices(random.choice(self.word_lists), k=3), key=len)
        if random.random() < 0.015:
            word += random.choice("'’") + random.choice(("s", "t", "ll", "re"))
        elif random.random() < 0.05:
            word = random.choice("ldnsjcl") + random.choice("'’") + word
        elif random.random() < 0.06:
            at = random.randrange(len(word))
            word = word[:at] + random.choice(ACCENTS.get(word[at].upper(), word[at])).lower() + word[at + 1 :]
        return word

    def capitalised(self, word: str) -> str:
        first = word[0].upper()
        if first in ACCENTS and self.random.random() < 0.25:
            first = self.random.choice(ACCENTS[first])
        return first + word[1:]

    def phrase(self) -> str:
        random, text = self.random, ""
        case = random.choices(("lower", "sentence", "title", "upper"), (22, 46, 22, 10))[0]
        for index in range(random.choice((1, 1, 1, 2, 2, 2, 3, 3, 4))):
            word = self.number() if random.random() < 0.06 else self.word()
            if case == "title" or (case != "lower" and index == 0):
                word = self.capitalised(word)
            if random.random() < 0.05:
                pair = random.choice(BRACKETS)
                word = pair[0] + word + pair[1]
            text += (random.choice(JOINTS) if index else "") + word
        text = text.replace("µ", "u").upper() if case == "upper" else text
        return text + (random.choice(ENDINGS) if random.random() < 0.3 else "")

    def number(self) -> str:
        random, digits = self.random, self.digits
        kind = random.random()
        if kind < 0.2:
            return digits(1, 8)
        if kind < 0.35:
            return random.choice("///-.").join(random.sample((digits(2, 2), digits(2, 2), digits(4, 4)), 3))
        if kind < 0.4:
            return ":".join(digits(2, 2) for _ in range(random.randint(2, 3)))
        if kind < 0.5:
            size = random.randint(2, 4)
            groups = random.choice("   .-").join(digits(size, size) for _ in range(random.randint(2, 4)))
            return random.choice(("", "", "+", "n° ", "N°", "#", self.some(string.ascii_uppercase, 2, 2))) + groups
        thousands, point = random.choice((" ,", "\u202f,", " .", ",.", ".,"))
        text = thousands.join([digits(1, 3)] + [digits(3, 3) for _ in range(random.choice((0, 0, 1, 1, 2)))])
        text += point + digits(1, 3) if random.random() < 0.7 else ""
        sign = random.choice(("", "", "", "", "", "", "-", "-", "-", "−", "+", "$", "€", "£", "±", "¥", "-$"))
        units = (" €", " €", "€", " %", "%", " $", " kg", " m²", " °C", " µg", " h", " kB", " l", " EUR")
        return sign + text + (random.choice(units) if random.random() < 0.4 else "")

    def identifier(self) -> str:
        random, word, capitals = self.random, self.word, string.ascii_uppercase
        kind = random.random()
        if kind < 0.2:
            name = random.choice((word(), self.some(string.ascii_lowercase, 1, 2))) + random.choice("._-+") + word()
            return f"{name}{self.digits(0, 2)}@{word()}.{random.choice(('com', 'org', 'fr', 'net', 'io'))}"
        if kind < 0.4:
            start = random.choice(("", "", "", "/", "C:\\", "https://", "www.", "~/"))
            return (
                f"{start}{word()}{random.choice('//__-.' + chr(92))}{word()}.{self.some(string.ascii_lowercase, 2, 3)}"
            )
        if kind < 0.46:
            return word() + random.choice(("_", "_", "__", "=", "::")) + word() + random.choice(("", "()", "[]", "_"))
        if kind > 0.78:
            return self.reference()
        if kind < 0.55:
            keys = random.sample(("Ctrl", "Ctrl", "Alt", "Shift", "Maj"), random.randint(1, 2))
            return "+".join([*keys, random.choice((random.choice(capitals), "F" + self.digits(1, 1)))])
        pools = (capitals, string.digits, string.digits, capitals + string.digits)
        parts = [self.some(random.choice(pools), 1, 5) for _ in range(random.randint(1, 3))]
        return random.choice(("-", "-", "-", "_", "/", "", " ", ".")).join(parts)

    def reference(self) -> str:
        """As a record's number is commonly made."""
        random = self.random
        letters = random.choice(("", self.some(string.ascii_uppercase, 1, 3), self.some(string.ascii_uppercase, 2, 4)))
        parts = [letters, *[str(random.randint(2015, 2030))] * (random.random() < 0.25), self.digits(3, 7)]
        return random.choice(("-", "-", "-", "/", " ", "")).join(filter(None, parts))

    def jumble(self) -> str:
        plain = string.ascii_letters + string.digits
        pools = (LETTERS, plain, plain + string.punctuation * 2, [*plain, *ACCENTED], [*plain[:26], *SYMBOLS])
        pool = self.random.choice(pools)
        return " ".join(self.some(pool, 1, 7) for _ in range(self.random.randint(1, 3)))

    def lone(self) -> str:
        if self.random.random() < 0.2:  # scaled to its ink, such a word looks like capitals
            return self.some("aceemnorrssuvwxz", 2, 6)
        pool = self.random.choice((string.ascii_uppercase, string.digits, LETTERS, LETTERS[:94], "+-*?%#.AB12"))
        return self.some(pool, 1, self.random.choice((1, 1, 2)))

    def masked(self) -> str:
        run = self.random.choice("•••●●●***∗.") * self.random.randint(1, self.random.choice((4, 10, 16)))
        return (self.word() + ": " if self.random.random() < 0.1 else "") + run

    def foreign(self) -> str:
        random = self.random
        if random.random() < 0.5:
            word = self.word()
            at = random.randint(0, len(word))
            return word[:at] + random.choice(OTHER_LATIN * 2 + OTHER_SYMBOLS) + word[at:]
        script = random.choice(SCRIPTS)
        words = [self.some(script, 3, 8) for _ in range(random.randint(1, 2))]
        return " ".join(words).capitalize() if random.random() < 0.4 else " ".join(words)
