"""L-BFGS in single precision. SciPy's took three times as long in its own steps as in the loss."""

from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import saxpy

from annotator.core.progress import Progress

Weights = NDArray[np.float32]
_MEMORY, _SETTLED, _ENOUGH_GAIN, _HALVINGS = 5, 1e-4, 1e-4, 12


def descend(
    loss: Callable[[Weights], tuple[float, Weights]], size: int, steps: int, progress: Progress
) -> Weights:
    """The weights, from zero, that minimise a smooth `loss`, which returns its value and gradient."""
    weights = np.zeros(size, np.float32)
    value, gradient = loss(weights)
    past: deque[tuple[Weights, Weights, float]] = deque(maxlen=_MEMORY)
    scale = 1 / max(1.0, float(np.linalg.norm(gradient)))
    for step in range(steps if gradient.any() else 0):
        progress("Learning", step / steps)
        move, shares = -gradient, []
        for moved, turned, curvature in reversed(past):
            shares.append(float(moved @ move) / curvature)
            move = saxpy(turned, move, a=-shares[-1])
        move *= scale
        for (moved, turned, curvature), share in zip(past, reversed(shares), strict=True):
            move = saxpy(moved, move, a=share - float(turned @ move) / curvature)
        for _ in range(_HALVINGS):
            new_value, new_gradient = loss(further := weights + move)
            if new_value <= value + _ENOUGH_GAIN * float(gradient @ move):
                break
            move /= 2
        else:
            break
        turn = new_gradient - gradient
        if (curvature := float(move @ turn)) > 0:
            past.append((move, turn, curvature))
            scale = curvature / float(turn @ turn)
        gain, weights, value, gradient = value - new_value, further, new_value, new_gradient
        if step > 2 and gain < _SETTLED * max(value, 1):
            break
    return weights
