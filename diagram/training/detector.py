"""Trains the detector, a small U-shaped network, on annotated diagrams and random sketches."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import nn
from torch.nn import functional

from diagram import networks, plane
from diagram.networks import CHANNELS, KINDS, ROLES, STRIDE
from diagram.training.annotations import COUNTS, MARKS, Annotated, Symbol, Vector, line_of
from diagram.training.damage import coarse, damage
from diagram.training.layers import convolution
from diagram.training.lettering import Rng, pick
from diagram.training.pen import with_leaders
from diagram.training.sketches import sketch
from mwp_core import training

STEPS = 26_000
BATCH = 10
CROP = 224  # pixels
CELLS = CROP // STRIDE
SKETCH_SHARE, DRAFT_SHARE = 0.2, 0.25  # the rest are textbook pictures
COARSE_SHARE = 0.3  # of all of them, that are first made as small as an exam paper's
MIRROR_SHARE = 0.3  # mirrored lettering teaches no roles, but mirrored marks are as good as new
LEADER_SHARE = 0.25  # of textbook pictures that get arrows drawn in, since real ones are rare
ARROW_WEIGHT = 2.0  # of an arrowhead's peak in the loss
RARE_REPEATS = 2  # pictures with arrows or repeated marks are drawn this many times as often

Planes = NDArray[np.float32]
Outlines = Iterable[tuple[str, Sequence[float]]]


class Detector(nn.Module):
    """(n, 3, h, w) ink to (n, OUTPUTS, h / 4, w / 4); both sides are multiples of 32."""

    def __init__(self) -> None:
        super().__init__()
        widths = (48, 64, 96, 128)
        self.stem = nn.Sequential(convolution(3, 16, 2, (5, 5)), convolution(16, 48, 2))
        self.shrink = nn.ModuleList(map(convolution, widths, widths[1:], (2, 2, 2)))
        self.refine = nn.ModuleList(
            nn.Sequential(*(convolution(width, width) for _ in range(depth)))
            for width, depth in zip(widths, (1, 2, 2, 2), strict=True)
        )
        self.narrow = nn.ModuleList(map(nn.Conv2d, widths[1:], widths, (1, 1, 1)))
        self.merge = nn.ModuleList(map(convolution, widths[:-1], (64, 64, 96)))
        self.head = nn.Conv2d(64, networks.OUTPUTS, 1)
        nn.init.constant_(self.head.bias[CHANNELS["heat"]], -4.0)

    def forward(self, ink: torch.Tensor) -> torch.Tensor:
        x, levels = self.stem(ink), []
        for level, refine in enumerate(self.refine):
            x = self.shrink[level - 1](x) if level else x
            x = x + refine(x)
            levels.append(x)
        for level in (2, 1, 0):
            coarse = functional.interpolate(self.narrow[level](x), scale_factor=2.0)
            x = self.merge[level](levels[level] + coarse)
        return self.head(x)


def annotate(image: Path, outlines: Outlines) -> Annotated:
    """Convert one of PGDP5K's records."""
    picture = Image.open(image).convert("RGB")
    picture.thumbnail((640, 640), Image.Resampling.BOX)
    out = Annotated(np.asarray(picture))
    shapes = [(name, np.reshape(xy, (-1, 2)) * picture.size - 0.5) for name, xy in outlines]
    arrows = [corners for name, corners in shapes if name == "arrow"]
    for name, corners in shapes:
        *times, last = name.split()
        if name == "lines":
            out.lines.append(line_of(corners))
        elif name == "circles":
            out.curves += _inked_parts(out.rgb, corners)
        elif name == "points":
            out.symbols.append(Symbol("point", corners[:4].mean(axis=0)[None]))
        elif name.startswith("text"):
            role = {"text-len": "length", "text": "other"}.get(name, name.removeprefix("text-"))
            out.symbols.append(Symbol("text", corners, role))
        elif last in MARKS:
            tail = _tail(corners.mean(axis=0), arrows) if last.startswith("head") else None
            count = COUNTS[times[0]] if times else 1
            out.symbols.append(Symbol(MARKS[last], corners, count=count, tail=tail))
    return out


def _tail(head: Vector, arrows: list[Vector]) -> Vector | None:
    """The head mirrored through the centre of its arrow's box."""
    holding = [a for a in arrows if (a.min(axis=0) <= head).all() and (head <= a.max(axis=0)).all()]
    if not holding:
        return None
    box = min(holding, key=lambda corners: np.ptp(corners, axis=0).prod())
    return np.asarray(box.min(axis=0) + box.max(axis=0) - head)


def _inked_parts(rgb: NDArray[np.uint8], outline: Vector) -> list[Vector]:
    """The parts of a circle that are really drawn: an arc is annotated as its whole circle."""
    centre, radius = plane.fit_circle(outline @ np.array([1, 1j]))
    turns = np.linspace(0, 2 * np.pi, 181)
    ring = np.c_[np.cos(turns), np.sin(turns)] * radius + (centre.real, centre.imag)
    edges = cv2.morphologyEx(rgb.min(axis=2), cv2.MORPH_GRADIENT, np.ones((7, 7), np.uint8))
    column, row = np.clip(ring.round(), 0, np.array(rgb.shape[1::-1]) - 1).astype(int).T
    inked = edges[row, column] > 35
    cuts = np.flatnonzero(np.diff(inked)) + 1
    runs = zip(np.split(ring, cuts), np.split(inked, cuts), strict=True)
    return [part for part, drawn in runs if drawn[0] and (len(part) > 8 or inked.mean() > 0.9)]


def _recolour(rng: Rng, rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    roll = rng.random()
    if roll < 0.2:
        grey = cv2.min(cv2.min(rgb[..., 0], rgb[..., 1]), rgb[..., 2])
        return np.asarray(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), np.uint8)
    if roll < 0.35:
        return np.asarray(cv2.transform(rgb, np.eye(3)[rng.permutation(3)]), np.uint8)
    return rgb


def _example(rng: Rng, source: Annotated) -> tuple[NDArray[np.uint8], Planes, Planes]:
    """A random view of a picture, the output wanted for it, and the weight of each output."""
    size = np.array(source.rgb.shape[1::-1])
    scale = networks.WORKING_SIZE / np.sqrt(size.prod()) * np.exp(rng.uniform(-0.38, 0.25))
    stretch = np.exp(rng.uniform(-0.1, 0.1, 2))
    shape = np.maximum(size * scale * stretch, 8).astype(int)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    rgb = source.rgb
    if rng.random() < COARSE_SHARE:
        rgb, method = coarse(rng, rgb, scale * rng.uniform(0.38, 0.7)), cv2.INTER_LINEAR
    scaled = cv2.resize(rgb, shape.tolist(), interpolation=method)
    focus = shape / 2 + rng.uniform(-1, 1, 2) * (np.abs(shape - CROP) / 2 + 8)
    move = cv2.getRotationMatrix2D(focus.tolist(), pick(rng, (0, 0, rng.normal(0, 4))), 1)
    move[:, 2] += np.round(CROP / 2 - focus)
    mirror = rng.integers(2) if rng.random() < MIRROR_SHARE else None
    if mirror is not None:
        move[mirror] *= -1
        move[mirror, 2] += CROP - 1
    view = cv2.warpAffine(scaled, move, (CROP, CROP), borderValue=(255, 255, 255))

    def place(points: Vector) -> Vector:
        return np.asarray(((points + 0.5) * shape / size - 0.5) @ move[:, :2].T + move[:, 2])

    want = np.zeros((networks.OUTPUTS, CELLS, CELLS), np.float32)
    weight = np.zeros_like(want)
    for number, paths in enumerate((source.lines, source.curves)):
        mask = np.zeros((CROP, CROP), np.uint8)
        fixed = [np.round(place(path) * 16).astype(np.int32) for path in paths]
        cv2.polylines(mask, fixed, False, 255, 2, cv2.LINE_AA, 4)
        half = cv2.resize(mask, (2 * CELLS, 2 * CELLS), interpolation=cv2.INTER_AREA) / 255
        cells = half.reshape(CELLS, 2, CELLS, 2).transpose(1, 3, 0, 2).reshape(4, CELLS, CELLS)
        want[CHANNELS["ink"]][4 * number : 4 * number + 4] = cells
    for symbol in source.symbols:
        tail = None if symbol.tail is None else place(symbol.tail)
        _paint(want, weight, symbol, place(symbol.corners), tail)
    weight[CHANNELS["role"]] *= mirror is None
    return damage(rng, _recolour(rng, np.asarray(view, np.uint8))), want, weight


def _paint(want: Planes, weight: Planes, symbol: Symbol, at: Vector, tail: Vector | None) -> None:
    """Write one symbol's peak, and its attributes in the cells round the peak."""
    low, high = at.min(axis=0), at.max(axis=0)
    centre = (low + high) / 2
    column, row = ((centre + 0.5) // STRIDE).astype(int)
    if not (0 <= column < CELLS and 0 <= row < CELLS):
        return
    rows, columns = (slice(max(i - 6, 0), min(i + 7, CELLS)) for i in (row, column))
    y, x = np.mgrid[rows, columns]
    spread = np.maximum((high - low) / STRIDE / 6, 0.7)
    bell = np.exp(-(((x - column) / spread[0]) ** 2 + ((y - row) / spread[1]) ** 2) / 2)
    heat = want[KINDS.index(symbol.kind), rows, columns]
    np.maximum(heat, bell, out=heat)
    cell = (np.array([x, y]) + 0.5) * STRIDE - 0.5
    share = np.where(bell > 0.2, bell, 0)
    share /= share.sum()

    def write(name: str, values: Vector) -> None:
        window = (CHANNELS[name], rows, columns)
        want[window] = np.where(share > weight[window], values, want[window])
        weight[window] = np.maximum(weight[window], share)

    if symbol.kind == "point":
        write("offset", (centre[:, None, None] - cell) / STRIDE)
        return
    sides = np.concatenate([cell - low[:, None, None], high[:, None, None] - cell])
    write("box", sides / networks.BOX_UNIT)
    if symbol.kind == "text":
        write("role", np.eye(len(ROLES))[ROLES.index(symbol.role), :, None, None])
    elif symbol.kind in ("tick", "arc", "parallel"):
        write("count", np.eye(networks.MAX_COUNT)[symbol.count - 1, :, None, None])
    elif tail is not None:
        write("tail", (tail[:, None, None] - cell) / networks.TAIL_UNIT)


def _loss(output: torch.Tensor, want: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    cuts = [CHANNELS["heat"].stop, CHANNELS["ink"].start]
    scores, attributes, ink = output.tensor_split(cuts, 1)
    heat, wanted, strokes = want.tensor_split(cuts, 1)
    peaks, chance, log_chance = heat == 1, scores.sigmoid(), functional.logsigmoid(scores)
    stress = [ARROW_WEIGHT if kind in ("leader", "dimension") else 1.0 for kind in KINDS]
    missed = (1 - chance).square() * log_chance * heat.new_tensor(stress)[:, None, None]
    invented = (1 - heat).square().square() * chance.square() * (log_chance - scores)
    total = -torch.where(peaks, missed, invented).sum()
    weight = weight[:, cuts[0] : cuts[1]]
    cells = weight.amax(1) > 0
    got, wanted, weight = (x.permute(0, 2, 3, 1)[cells] for x in (attributes, wanted, weight))
    for name in ("role", "count", "box", "offset", "tail"):
        part = slice(CHANNELS[name].start - cuts[0], CHANNELS[name].stop - cuts[0])
        if name in ("role", "count"):
            errors = -got[:, part].log_softmax(1) * wanted[:, part]
        else:
            errors = (got[:, part] - wanted[:, part]).abs()
        total = total + (errors * weight[:, part]).sum()
    strokes = functional.binary_cross_entropy_with_logits(ink, strokes)
    return total / peaks.sum().clamp(min=1) + 30 * strokes


def train(
    diagrams: list[Annotated],
    generate: Callable[[Rng], Annotated],
    schedule: training.Schedule,
    out: Path,
) -> None:
    """Train the detector on the diagrams and on generated ones, and write it as ONNX."""
    rare = [d for d in diagrams if any(s.count > 1 or s.tail is not None for s in d.symbols)]
    pool = diagrams + rare * (RARE_REPEATS - 1)

    def draw(rng: Rng) -> Annotated:
        roll = rng.random()
        if roll < DRAFT_SHARE:
            return generate(rng)
        source = sketch(rng) if roll < DRAFT_SHARE + SKETCH_SHARE else pick(rng, pool)
        return with_leaders(rng, source) if rng.random() < LEADER_SHARE else source

    def batch(rng: Rng) -> training.Batch:
        sources = [draw(rng) for _ in range(BATCH)]
        views, wants, weights = zip(*(_example(rng, source) for source in sources), strict=True)
        return networks.detector_input(np.stack(views)), np.stack(wants), np.stack(weights)

    model = training.train(Detector, batch, _loss, schedule)
    training.export(model, (1, 3, CROP, CROP), (2, 3), out)
