"""The shipped networks: what goes in, what comes out, and how to run them."""

from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from mwp_core.errors import InputError

WEIGHTS = Path(__file__).parent / "weights"

# The detector sorts the ink. Its output has one cell for each STRIDE × STRIDE pixels.
STRIDE = 4
WORKING_SIZE = 288  # pixels: the geometric mean of a picture's sides as the detector sees it
KINDS = ("point", "text", "right", "tick", "arc", "parallel", "leader", "dimension")
ROLES = ("point", "length", "degree", "angle", "line", "area", "other")
MAX_COUNT = 4  # strokes in a tick, arc or parallel mark
_WIDTHS = {
    "heat": len(KINDS),  # a peak at the centre of each symbol
    "role": len(ROLES),  # what a text stands for
    "count": MAX_COUNT,
    "box": 4,  # from the cell to the box's sides, in BOX_UNITs
    "offset": 2,  # from the cell to a point, in cells
    "tail": 2,  # from an arrow's head to its tail, in TAIL_UNITs
    "ink": 8,  # straight and circular strokes, 2 × 2 sub-cells each
}
_ENDS = np.cumsum(list(_WIDTHS.values())).tolist()
CHANNELS = {name: slice(end - _WIDTHS[name], end) for name, end in zip(_WIDTHS, _ENDS, strict=True)}
OUTPUTS: int = _ENDS[-1]
BOX_UNIT = 8.0
TAIL_UNIT = 24.0

# The reader spells a label. Index 0 is CTC's blank. `√3}` is a root and `[1|2]` a fraction.
ALPHABET = "_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz+-=.,()'°²³πθαβ?/√}[|]"
ALPHABET += "γφ"
# The scribe reads a line of a question. `⌢AB` is an arc drawn over AB.
PROSE = ALPHABET + " :;∠△⊙⊥∥≅∼<>⌢*▁"
LINE_HEIGHT = 32
LINE_MARGIN = 4


def detector_input(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    """A batch of pictures (n, height, width, 3) as the detector takes it: paper is zero."""
    return np.asarray(1 - rgb.astype(np.float32) / 255, np.float32).transpose(0, 3, 1, 2)


def reader_input(rgb: NDArray[np.uint8], longest: int = 16) -> NDArray[np.float32]:
    """One label's crop at the reader's height, with paper at zero and ink at one."""
    grey = rgb.min(axis=2)
    width = min(max(round(grey.shape[1] * LINE_HEIGHT / grey.shape[0]), 8), longest * LINE_HEIGHT)
    method = cv2.INTER_AREA if grey.shape[0] > LINE_HEIGHT else cv2.INTER_LINEAR
    line = cv2.resize(grey, (width, LINE_HEIGHT), interpolation=method).astype(np.float32)
    paper = float(np.sort(line, axis=None)[int(0.7 * line.size)])
    ink: NDArray[np.float32] = np.clip((paper - line) / max(paper - line.min(), 30.0), 0, 1)
    return ink


def stack_lines(lines: list[NDArray[np.float32]]) -> NDArray[np.float32]:
    """Lines of any width as one batch for the reader."""
    width = -(-(max(line.shape[1] for line in lines) + 2 * LINE_MARGIN) // 16) * 16
    batch = np.zeros((len(lines), 1, LINE_HEIGHT, width), np.float32)
    for row, line in zip(batch, lines, strict=True):
        row[0, :, LINE_MARGIN : LINE_MARGIN + line.shape[1]] = line
    return batch


def run(name: str, batch: NDArray[np.float32]) -> NDArray[np.float32]:
    """Run the shipped network `name`, on one core."""
    output: NDArray[np.float32] = session(WEIGHTS / f"{name}.onnx").run(None, {"input": batch})[0]
    return output


@cache
def session(path: Path) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # every picture has its own shape
    content = path.read_bytes()
    try:
        return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
    except Exception:  # noqa: BLE001 - it has a class of its own for each kind of wrong file
        raise InputError(f"{path} is not an ONNX network") from None
