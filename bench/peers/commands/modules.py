"""The module workflow, and the tests that follow it. Those take the sets that coexkit found, to be comparable."""

import numpy as np

from harness import Array
from peers.commands.files import FIRST, SECOND, logs_in, read, two_groups, unit_rows, write
from peers.commands.tables import CUTOFF

SAMPLE_CUTOFFS = 50
DETAILED_MODULES = 50
RELABELLINGS = 9999
SEPARATING_SETS = 199
PRESERVED_SETS = 999


def cluster(path: str) -> Array:
    """Gives the prepared values."""
    from peers import numpy_peers, sweep_peer

    genes, values = logs_in(path)
    network = numpy_peers.adjacency(values, CUTOFF)
    linked = network.any(axis=1)
    clusters = np.zeros(len(genes), int)
    clusters[linked] = sweep_peer.clusters_of(
        sweep_peer.overlap_of(network[linked][:, linked].astype(np.float32), 2)
    )
    write("genes", {"gene": genes, "cluster": clusters, "degree": network.sum(axis=1)})
    return values


def modules() -> None:
    cluster(FIRST)


def levels_of(values: Array) -> Array:
    """For each pair of samples, how many cutoffs their Spearman correlation reaches."""
    from scipy.stats import rankdata

    unit = unit_rows(rankdata(values.T, axis=1))
    return np.asarray(
        np.tril(np.clip((unit @ unit.T - (0.49 - 1e-12)) * 100, 0, SAMPLE_CUTOFFS).astype(np.uint8), -1)
    )


def best_separation(in_a: Array, between: Array, in_b: Array, labels: Array) -> Array:
    """From the pairs at each level, along the first axis."""
    a, b = len(labels) - labels.sum(), labels.sum()
    gains = in_a / (a * (a - 1)) + in_b / (b * (b - 1)) - between / (a * b)
    return np.asarray(np.cumsum(gains[:0:-1], axis=0).max(axis=0))


def separation(levels: Array, labels: Array) -> float:
    kinds = 3 * levels + (labels[:, None] + labels).astype(np.uint8)
    in_a, between, in_b = np.bincount(kinds.ravel(), minlength=3 * SAMPLE_CUTOFFS + 3).reshape(-1, 3).T
    return float(best_separation(in_a, between, in_b, labels))


def relabelled_separations(levels: Array, labels: Array, shuffled: Array) -> Array:
    """`shuffled` has a column per relabelling."""
    from scipy import sparse

    in_a, between, in_b = np.zeros((3, SAMPLE_CUTOFFS + 1, shuffled.shape[1]))
    for level in np.unique(levels)[1:]:
        links = sparse.csr_array(levels == level, dtype=np.float32)
        in_b[level] = np.einsum("ij,ij->j", shuffled, links @ shuffled)
        between[level] = (links.sum(axis=0) + links.sum(axis=1)) @ shuffled - 2 * in_b[level]
        in_a[level] = links.nnz - between[level] - in_b[level]
    return best_separation(in_a, between, in_b, labels)


def contrast() -> None:
    chosen, labels = two_groups()
    values, found = cluster(FIRST)[:, chosen], read("contrast/genes.tsv")["module"].to_numpy()
    random = np.random.default_rng(1)
    shuffled = np.ascontiguousarray(
        random.permuted(np.tile(labels.astype(np.float32), (RELABELLINGS, 1)), axis=1).T
    )
    rows = []
    for members in (np.flatnonzero(found == module) for module in range(min(found.max(), DETAILED_MODULES) + 1)):
        if len(members) < 5:
            continue
        levels = levels_of(values[members])
        observed = separation(levels, labels)
        drawn = (random.choice(len(values), len(members), replace=False) for _ in range(SEPARATING_SETS))
        by_genes = np.array([separation(levels_of(values[genes]), labels) for genes in drawn])
        rows.append(
            (
                observed,
                (relabelled_separations(levels, labels, shuffled) >= observed).mean(),
                (by_genes >= observed).mean(),
            )
        )
    for control in read("contrast/controls.tsv").drop("gene").to_numpy().T:
        rows.append((separation(levels_of(values[control]), labels), np.nan, np.nan))
    write("separation", dict(zip(("separation", "p", "p_random"), np.transpose(rows), strict=True)))


def pair_figures(units: tuple[Array, Array], genes: Array) -> Array:
    """For each number of the first genes: their mean correlation in each cohort, and the agreement of the two."""
    first, second = (np.tril(unit[genes] @ unit[genes].T, -1) for unit in units)
    pairs = np.maximum(1, np.cumsum(np.arange(len(genes))))
    x, y, xx, yy, xy = (
        np.cumsum(terms.sum(axis=1)) / pairs for terms in (first, second, first**2, second**2, first * second)
    )
    return np.array([x, y, (xy - x * y) / np.sqrt((xx - x * x) * (yy - y * y))])


def compare() -> None:
    units = unit_rows(cluster(FIRST)), unit_rows(cluster(SECOND))
    found = read("compare/genes.tsv")["module"].to_numpy().reshape(2, -1)
    sets = [
        (1 - k, np.flatnonzero(own == module)) for k, own in enumerate(found) for module in range(1, own.max() + 1)
    ]
    longest, random = max(len(genes) for _, genes in sets), np.random.default_rng(1)
    null = np.array(
        [pair_figures(units, random.choice(found.shape[1], longest, replace=False)) for _ in range(PRESERVED_SETS)]
    )
    rows = []
    for other, genes in sets:
        observed = pair_figures(units, genes)[:, -1]
        rows.append((observed[other], *(null[:, :, len(genes) - 1] >= observed).mean(axis=0)[[other, 2]]))
    write("preservation", dict(zip(("density", "density_p", "preservation_p"), np.transpose(rows), strict=True)))
