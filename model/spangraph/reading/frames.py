"""Coordinate frames: the PDF's own, the viewer's, and those in which turned or mirrored text is upright.

A frame is named by a number: the direction of its writing in degrees clockwise from the viewer's x axis, plus
`MIRRORED` if it reads through the paper. Frame 0 is the viewer's. Matrices act on rows of (x, y, 1).
"""

import math
from functools import lru_cache

import numpy as np

from spangraph.columns import Floats

MIRRORED = 360
LEAST_SKEW = 0.15  # degrees; less than this moves a row by a fifth of a line across a page


@lru_cache(maxsize=256)
def to_frame(frame: float, width: float, height: float) -> Floats:
    """From the viewer's frame to one in which the whole page lies right of and below the origin."""
    angle = math.radians(frame % MIRRORED)
    cos, sin, down = round(math.cos(angle), 12), round(math.sin(angle), 12), -1 if frame >= MIRRORED else 1
    matrix = np.array([[cos, -sin * down, 0], [sin, cos * down, 0], [0, 0, 1]])
    matrix[2, :2] = -(np.minimum(matrix[0, :2] * width, 0) + np.minimum(matrix[1, :2] * height, 0))
    return matrix


def to_viewer(crop: tuple[float, float, float, float], rotation: int) -> Floats:
    """From the PDF's coordinates to the viewer's, for a page's visible box and its /Rotate."""
    left, bottom, right, top = crop
    unturned: Floats = np.array([[1, 0, 0], [0, -1, 0], [-left, top, 1]])
    turned: Floats = unturned @ to_frame(-rotation % 360, right - left, top - bottom)
    return turned


def moved(boxes: Floats, matrix: Floats) -> Floats:
    """The upright boxes around [boxes, 4] after a transformation."""
    middle = (boxes[:, :2] + boxes[:, 2:]) / 2 @ matrix[:2, :2] + matrix[2, :2]
    half = np.abs(boxes[:, 2:] - boxes[:, :2]) / 2 @ np.abs(matrix[:2, :2])
    return np.hstack([middle - half, middle + half]).astype(np.float32)


def reframed(boxes: Floats, source: float, target: float, width: float, height: float) -> Floats:
    if source == target:
        return boxes
    return moved(boxes, np.linalg.inv(to_frame(source, width, height)) @ to_frame(target, width, height))
