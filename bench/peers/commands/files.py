"""Reading and writing with Polars, and preparing counts."""

from pathlib import Path

import numpy as np
import polars as pl

from harness import Array

FIRST = "simulate/expression.tsv"
SECOND = "second.tsv"
CLINICAL = "simulate/clinical.tsv"


def read(path: str) -> pl.DataFrame:
    return pl.read_csv(path, separator="\t")


def write(name: str, table: pl.DataFrame | dict[str, Array]) -> None:
    Path("peer").mkdir(exist_ok=True)
    pl.DataFrame(table).write_csv(f"peer/{name}.tsv", separator="\t")


def write_matrix(name: str, key: str, rows: Array, values: Array) -> None:
    write(name, pl.from_numpy(values, orient="row").insert_column(0, pl.Series(key, rows)))


def counts_in(path: str) -> tuple[Array, Array]:
    table = read(path)
    return table["gene"].to_numpy(), table.drop("gene").cast(pl.Float64).to_numpy(order="c")


def prepared(counts: Array) -> Array:
    """Median ratios, then logarithms."""
    logs = np.log(counts[counts.all(axis=1)])
    factors = np.median(logs - logs.mean(axis=1, keepdims=True), axis=0)
    return np.asarray(np.log2(counts / np.exp(factors - factors.mean()) + 1))


def logs_in(path: str) -> tuple[Array, Array]:
    genes, counts = counts_in(path)
    return genes, prepared(counts)


def unit_rows(values: Array) -> Array:
    centred = values - values.mean(axis=1, keepdims=True)
    return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True))


def two_groups() -> tuple[Array, Array]:
    """Which samples are in A or B, and of those, 1 for B."""
    subtypes = read(CLINICAL)["subtype"].to_numpy()
    chosen = np.isin(subtypes, ("A", "B"))
    return chosen, (subtypes[chosen] == "B").astype(int)
