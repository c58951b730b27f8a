"""Tests of genes and of sets of them."""

from pathlib import Path

import numpy as np

from harness import Array
from peers.commands.files import FIRST, counts_in, prepared, read, two_groups, write


def contrasted() -> tuple[Array, Array, Array]:
    """The genes, their values in the two groups, and the labels."""
    (genes, counts), (chosen, labels) = counts_in(FIRST), two_groups()
    return genes, prepared(counts[:, chosen]), labels


def differential() -> None:
    from scipy.stats import false_discovery_control, ttest_ind

    genes, values, labels = contrasted()
    t, p = ttest_ind(values[:, labels == 0], values[:, labels == 1], axis=1, equal_var=False)
    write("differential", {"gene": genes, "t": t, "p": p, "q": false_discovery_control(p)})


def permute() -> None:
    from peers.numpy_peers import max_t

    genes, values, labels = contrasted()
    p, p_family = max_t(values, labels, 10_000)
    write("tests", {"name": genes, "p": p, "p_family": p_family})


def enrich() -> None:
    from scipy.stats import hypergeom

    table = read("modules/genes.tsv")
    module_of = dict(zip(table["gene"], table["module"], strict=True))
    sizes = np.bincount(table["module"].to_numpy())
    sets = [line.split("\t")[2:] for line in Path("planted.gmt").read_text().splitlines()]
    counts = np.array(
        [
            np.bincount([module_of[gene] for gene in genes], minlength=len(sizes))
            for genes in sets
            if len(genes) <= 500
        ]
    )
    p = hypergeom.sf(counts[:, 1:] - 1, len(table), sizes[1:], counts.sum(axis=1, keepdims=True))
    write("enrichment", {"p": p.ravel()})
