"""Reads scanned pages with RapidOCR, which the extra `ocr` installs."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from importlib.resources import files
from statistics import median
from typing import Any
from unicodedata import normalize

import numpy as np
import pypdfium2

from knowledge_base.cleaning import tidy
from knowledge_base.formats.articles.lines import Box, Word
from knowledge_base.formats.articles.pdf.drawing import Drawing
from knowledge_base.formats.files import File

_LONGEST_SIDE = 1750  # pixels; 150 dpi for A4
_LARGEST_SCALE = 2.5  # pixels a point
_SHORTEST_RULE = 22  # points; no letter has so long a stroke
_THREADS = 1  # so that the bot goes on answering meanwhile


def read_scans(pages: tuple[File, Sequence[int]]) -> dict[int, Drawing]:
    """Reads a file's pages at these indexes. Both come as one argument, because `capped` passes one."""
    file, indexes = pages
    engine = _engine()
    with closing(pypdfium2.PdfDocument(file.content)) as document:
        return {index: _read_page(document[index], engine) for index in indexes}


def _engine() -> Any:
    """Loads RapidOCR with the models in its own package, so that it downloads and reports nothing."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import cv2
    from rapidocr import RapidOCR

    cv2.setNumThreads(1)
    models = list((files("rapidocr") / "models").iterdir())
    paths = {
        f"{step}.model_path": next(str(model) for model in models if f"_{step.lower()}_" in model.name)
        for step in ("Det", "Cls", "Rec")
    }
    # Its check for upside-down lines turns good ones over.
    settings = {"Global.use_cls": False, "Global.return_word_box": True, "Global.log_level": "error"}
    return RapidOCR(params=paths | settings | {"EngineConfig.onnxruntime.intra_op_num_threads": _THREADS})


def _read_page(page: pypdfium2.PdfPage, engine: Any) -> Drawing:
    """Reads one page's words and rules, and straightens them if the page was scanned askew."""
    import cv2

    scale = min(_LARGEST_SCALE, _LONGEST_SIDE / max(page.get_size()))
    picture = np.array(page.render(scale=scale, grayscale=True).to_pil().convert("L"))
    found = engine(picture)
    if not found.txts:
        return Drawing(page.get_width(), page.get_height(), ())
    widest = sorted(found.boxes, key=lambda box: box[0][0] - box[1][0])[:15]
    tilt = median(math.degrees(math.atan2(box[1][1] - box[0][1], box[1][0] - box[0][0])) for box in widest)
    height, width = picture.shape
    straighten = cv2.getRotationMatrix2D((width / 2, height / 2), tilt, 1)

    def placed(corners: Any) -> Box:
        a, b, c, d = (np.c_[np.array(corners), np.ones(4)] @ straighten.T / scale).tolist()
        return Box(min(a[0], d[0]), (a[1] + b[1]) / 2, max(b[0], c[0]), (c[1] + d[1]) / 2)

    lines = [placed(box) for box in found.boxes]
    usual = 0.8 * median(line.height for line in lines)  # a line's box has a margin, and grows with tall letters
    words = []
    for line, parts in zip(lines, found.word_results, strict=True):
        boxes = [placed(corners) for _, _, corners in parts]
        for index, (box, part) in enumerate(zip(boxes, parts, strict=True)):
            # A word's box stops short of its letters' edges, which would look like a gap between cells.
            right = max(box.right, boxes[index + 1].left - usual / 2) if _is_spaced(boxes[index:], usual) else box.right
            words.append(
                Word(
                    box.left, line.middle - usual / 2, right, line.middle + usual / 2, tidy(normalize("NFKC", part[0]))
                )
            )
    straight = cv2.warpAffine(picture, straighten, (width, height), borderValue=(255,))
    return Drawing(width / scale, height / scale, [word for word in words if word.text], list(_rules(straight, scale)))


def _is_spaced(boxes: Sequence[Box], height: float) -> bool:
    return len(boxes) > 1 and boxes[1].left - boxes[0].right < 1.5 * height


def _rules(picture: Any, scale: float) -> Iterator[Box]:
    """Finds the long, thin strokes of ink, such as a table's grid."""
    import cv2

    ink = cv2.dilate((picture < 170).astype(np.uint8), np.ones((2, 2), np.uint8))
    length = round(_SHORTEST_RULE * scale)
    for shape in ((1, length), (length, 1)):
        strokes = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for x, y, width, height, _ in (cv2.connectedComponentsWithStats(strokes)[2][1:] / scale).tolist():
            if min(width, height) < 4 and max(width, height) > 1.5 * _SHORTEST_RULE:
                yield Box(x, y, x + width, y + height)
