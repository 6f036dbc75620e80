"""Cuts pieces out of the rendered screens, and degrades them as real desktops and remote viewers do."""

import io
import pickle
from dataclasses import replace
from pathlib import Path
from random import Random

import labels
import numpy as np
from labels import Control, Screen, overlaps
from model import STRIDE
from PIL import Image
from retouch import retouched
from targets import targets

WIDTH, HEIGHT = 512, 256
# Léa halves a screen from about this size of font. She judges it from the text, so the limit varies.
HALVED_EMS = (20, 27)
SELECTIONS = ((0, 120, 215), (51, 103, 209), (53, 132, 228), (0, 0, 128), (179, 215, 255), (195, 195, 195))


def moved(controls: list[Control], x: float, y: float, scale: float) -> list[Control]:
    def box(left: float, top: float, right: float, bottom: float) -> tuple[float, ...]:
        return (left - x) * scale, (top - y) * scale, (right - x) * scale, (bottom - y) * scale

    return [replace(each, box=box(*each.box)) for each in controls]  # type: ignore[arg-type]


def edit_fields(screen: Screen, random: Random) -> None:
    """Selects the text of a few fields, and puts a caret in others: a page can only do so in one."""
    for field in (each for each in screen.controls if each.kind == "field" and random.random() < 0.2):
        left, top, right, bottom = field.box
        middle, half = (top + bottom) // 2, min(int(screen.em * 0.6), (bottom - top) // 2 - 2)
        text = labels.ink(screen.pixels, (left + 3, middle - half, right - 4, middle + half))
        start, end = (text[0], text[2]) if text else (left + 4, left + 4)
        part = screen.pixels[middle - half : middle + half, start:end]
        if text and random.random() < 0.5:
            distance = np.abs(part[..., 1:2] - np.median(part[..., 1]))
            share, colour = distance / max(distance.max(), 1), np.array(random.choice(SELECTIONS))
            part[:] = colour + share * ((0 if colour[0] > 150 else 255) - colour)
        elif half > 0 and end + 1 < screen.pixels.shape[1]:
            screen.pixels[middle - half : middle + half, end] = 0 if screen.pixels[middle, end + 1, 1] > 128 else 255


def unpacked(path: Path) -> tuple[Path, list[Control]]:
    """Keeps a screen's bare pixels on disk, since decoding it for each piece would cost as much as the training."""
    pixels, controls = path.with_suffix(".npy"), path.with_suffix(".pickle")
    if not controls.exists():
        screen, random = labels.load(path), Random(path.name)
        edit_fields(screen, random)
        factor = 2 if screen.em > random.uniform(*HALVED_EMS) else 1
        np.save(pixels, np.asarray(Image.fromarray(screen.pixels).reduce(factor)))
        controls.write_bytes(pickle.dumps(moved(screen.controls, 0, 0, 1 / factor)))
    return pixels, pickle.loads(controls.read_bytes())


def recoloured(pixels: np.ndarray, random: Random) -> np.ndarray:
    if random.random() < 0.3:
        pixels = np.asarray(Image.merge("RGB", random.sample(Image.fromarray(pixels).split(), 3)))
    if random.random() < 0.08:
        pixels = 255 - pixels
    if random.random() < 0.25:
        gain = random.uniform(0.5, 1)
        levels = (np.arange(256) / 255) ** random.uniform(0.7, 1.4) * gain + random.uniform(0, 1 - gain)
        pixels = np.asarray(Image.fromarray(pixels).point((levels * 255).astype(int).tolist() * 3))
    return pixels


def compressed(pixels: np.ndarray, random: Random) -> np.ndarray:
    chance = random.random()
    if chance < 0.2:
        packed = io.BytesIO()
        Image.fromarray(pixels).save(packed, "JPEG", quality=random.randint(20, 90), subsampling=random.choice((0, 2)))
        return np.asarray(Image.open(packed))
    return pixels & 0xF8 if chance < 0.23 else pixels


class Crops:
    def __init__(self, folder: Path) -> None:
        self.screens = [unpacked(path) for path in sorted(folder.glob("*.json"))]

    def piece(self, random: Random) -> tuple[np.ndarray, np.ndarray]:
        path, controls = random.choice(self.screens)
        whole = np.load(path, mmap_mode="r")
        scale = random.uniform(0.82, 1.25) if random.random() < 0.15 else 1
        width, height = round(WIDTH / scale), round(HEIGHT / scale)
        # A little more often at the screen's edges, which an even draw would seldom reach.
        x, y = (
            min(max(random.randint(-size // 8, room + size // 8), 0), room)
            for size, room in ((width, whole.shape[1] - width), (height, whole.shape[0] - height))
        )
        pixels = np.array(whole[y : y + height, x : x + width])
        if scale != 1:
            method = random.choice((Image.Resampling.BILINEAR, Image.Resampling.BICUBIC))
            pixels = np.asarray(Image.fromarray(pixels).resize((WIDTH, HEIGHT), method))
        near = [each for each in controls if overlaps(each.box, (x, y, x + width, y + height))]
        pixels, shown = retouched(pixels, moved(near, x, y, scale), random)
        return recoloured(pixels, random), targets(shown, WIDTH, HEIGHT)

    def crop(self, random: Random) -> tuple[np.ndarray, np.ndarray]:
        """The pixels, and what each cell should say."""
        pixels, wanted = self.piece(random)
        if random.random() < 0.2:
            # A blank pane or another window covers one side.
            rows, columns = random.randint(4, HEIGHT // STRIDE), random.randint(8, WIDTH // STRIDE // 2)
            top, left = random.choice((0, HEIGHT // STRIDE - rows)), random.choice((0, WIDTH // STRIDE - columns))
            if random.random() < 0.5:
                cover, cover_wanted = self.piece(random)
            else:
                cover = np.full_like(pixels, random.choice((255, 255, 240, random.randrange(256))))
                cover_wanted = targets([], WIDTH, HEIGHT)
            pixels = pixels.copy()
            for under, over, size in ((pixels, cover, STRIDE), (wanted, cover_wanted, 1)):
                area = np.s_[top * size : (top + rows) * size, left * size : (left + columns) * size]
                under[area] = over[area]
        return compressed(pixels, random), wanted
