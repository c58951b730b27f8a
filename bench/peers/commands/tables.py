"""Commands that turn one matrix into another."""

import numpy as np
import polars as pl

from peers.commands.files import CLINICAL, FIRST, counts_in, logs_in, read, unit_rows, write, write_matrix

CUTOFF = 0.85
BLOCK = 1024


def simulate() -> None:
    """Overdispersed counts of the same shape, in which half of the genes follow shared programmes."""
    genes, samples = read("simulate/truth.tsv")["gene"].to_numpy(), len(read(CLINICAL))
    random = np.random.default_rng(1)
    logs = random.standard_normal((len(genes), samples))
    logs[: len(genes) // 2] += random.standard_normal((len(genes) // 200 + 1, samples))[
        np.arange(len(genes) // 2) // 100
    ]
    write_matrix("expression", "gene", genes, random.poisson(np.exp2(logs + random.normal(7, 2, (len(genes), 1)))))


def inspect() -> None:
    values = read(FIRST).drop("gene").to_numpy()
    print(values.shape, values.min(), values.max(), (values == 0).mean())


def denoise() -> None:
    import screcode

    genes, counts = counts_in(FIRST)
    method = screcode.RECODE(version=1, fast_algorithm=False, decimals=14, verbose=False)
    write_matrix("denoised", "gene", genes, method.fit_transform(counts.T).T)


def correlate() -> None:
    genes, values = logs_in(FIRST)
    unit, names, parts = unit_rows(values), pl.Series(genes), []
    for begin in range(0, len(unit), BLOCK):
        block = unit[begin : begin + BLOCK] @ unit[: begin + BLOCK].T
        rows, cols = np.nonzero(block >= CUTOFF - 1e-12)
        rows, cols = rows[cols < begin + rows], cols[cols < begin + rows]
        parts.append(
            pl.DataFrame({"source": names[cols], "target": names[begin + rows], "correlation": block[rows, cols]})
        )
    write("edges", pl.concat(parts))


def gtom() -> None:
    from peers import numpy_peers

    genes, values = logs_in(FIRST)
    kept = np.sort(np.argsort(-values.var(axis=1))[:3000])
    network = numpy_peers.adjacency(values[kept], CUTOFF)
    linked = network.any(axis=1)
    overlap = np.eye(len(kept))
    overlap[np.ix_(linked, linked)] = numpy_peers.gtom(network, 2, use_sparse=True)
    write_matrix("gtom", "gene", genes[kept], overlap)
