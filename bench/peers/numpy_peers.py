"""NumPy and SciPy. Genes are rows."""

import numpy as np
import scipy

from harness import ROW_STEP, Array

BLOCK = 1024
PERMUTATIONS_PER_BATCH = 100


def edges(values: Array, cutoff: float, precision: type[np.floating]) -> Array:
    """Only the blocks of the lower triangle, which halves the work."""
    unit = values - values.mean(axis=1, keepdims=True)
    unit /= np.linalg.norm(unit, axis=1, keepdims=True)
    unit = unit.astype(precision, copy=False)
    linked = np.zeros((len(unit), len(unit)), bool)
    for begin in range(0, len(unit), BLOCK):
        end = begin + BLOCK
        np.greater_equal(unit[begin:end] @ unit[:end].T, cutoff, out=linked[begin:end, :end])
    return linked


def adjacency(values: Array, cutoff: float) -> Array:
    lower = np.tril(edges(values, cutoff - 1e-12, np.float64), -1)
    return np.asarray(lower | lower.T)


def spearman(values: Array) -> Array:
    return np.asarray(np.corrcoef(scipy.stats.rankdata(values, axis=1)))


def reach_of(direct: Array, steps: int, use_sparse: bool) -> Array:
    step = scipy.sparse.csr_array(direct) if use_sparse else direct
    reach = direct
    for _ in range(steps - 1):
        reach = (reach + step @ reach > 0).astype(np.float32)
    np.fill_diagonal(reach, 0)
    return reach


def gtom(network: Array, steps: int, use_sparse: bool) -> Array:
    """Among the linked genes only, with exact counts in float32."""
    linked = network.any(axis=1)
    direct = network[linked][:, linked].astype(np.float32)
    reach = reach_of(direct, steps, use_sparse)
    sizes = reach.sum(axis=1)
    overlap: Array = reach @ reach.T
    overlap += direct
    overlap /= np.minimum.outer(sizes + 1, sizes + 1) - direct
    np.fill_diagonal(overlap, 1)
    return overlap


def some_rows_with_isolated_genes(overlap: Array, network: Array) -> Array:
    linked = np.asarray(network.any(axis=1))
    genes = np.arange(0, len(network), ROW_STEP)
    rows = np.zeros((len(genes), len(network)))
    rows[np.ix_(linked[genes], linked)] = overlap[(np.cumsum(linked) - 1)[genes[linked[genes]]]]
    rows[np.arange(len(genes)), genes] = 1
    return rows


def max_t(values: Array, labels: Array, permutations: int) -> Array:
    """Raw and single-step p-values of Welch's t, from two matrix products per batch. It compares squares."""
    centred = (values - values.mean(axis=1, keepdims=True)).T
    centred = np.ascontiguousarray(centred / np.linalg.norm(centred, axis=0))
    squared = centred**2
    in_a = (labels == 0).astype(float)
    a, b = in_a.sum(), len(labels) - in_a.sum()
    weight_a, weight_b = 1 / (a * (a - 1)), 1 / (b * (b - 1))

    def squared_t(batch: Array) -> Array:
        sums: Array = batch @ centred
        errors = (batch * (weight_a - weight_b)) @ squared
        sums *= sums
        errors += weight_b
        errors -= sums * (weight_a / a + weight_b / b)
        sums /= errors
        return sums

    observed = squared_t(in_a[None])[0] * (1 - 1e-9)
    random = np.random.default_rng(1)
    reached, maxima = np.zeros(len(values)), []
    for _ in range(permutations // PERMUTATIONS_PER_BATCH):
        null = squared_t(random.permuted(np.tile(in_a, (PERMUTATIONS_PER_BATCH, 1)), axis=1))
        reached += (null >= observed).sum(axis=0)
        maxima.append(null.max(axis=1))
    in_family = permutations - np.searchsorted(np.sort(np.concatenate(maxima)), observed)
    return np.asarray((np.array([reached, in_family]) + 1) / (permutations + 1))
