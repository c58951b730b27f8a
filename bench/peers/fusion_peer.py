"""Similarity fusion in NumPy."""

import numpy as np

from harness import Array

NEIGHBOURS = 20
ROUNDS = 20


def normalised(square: Array) -> Array:
    halves = square / (2 * (square.sum(axis=1) - square.diagonal()))[:, None]
    np.fill_diagonal(halves, 0.5)
    return np.asarray((halves + halves.T) / 2)


def in_numpy(views: list[Array]) -> Array:
    """SNFtool's steps, with dense products."""
    states = [normalised(view) for view in views]
    kept = [state * (state >= np.partition(state, -NEIGHBOURS)[:, [-NEIGHBOURS]]) for state in states]
    mixers = [rows / rows.sum(axis=1, keepdims=True) for rows in kept]
    for _ in range(ROUNDS):
        total = np.sum(states, axis=0)
        states = [normalised(mixer @ (total - own) @ mixer.T) for mixer, own in zip(mixers, states, strict=True)]
    return normalised(np.sum(states, axis=0))
