"""A permutation run on two MPI ranks against one, each with one thread."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from commands import CONTRAST, MATRIX, simulation
from harness import Comparison, Cost

PAIRS = 5
PERMUTATIONS = 400


def compare_ranks(table: Comparison) -> None:
    """The median of a few pairs of runs, which take turns since a machine's speed drifts."""
    coexkit = (table.programs / "coexkit").resolve()
    search = f"egonet {MATRIX} {CONTRAST} --network simulate/network.tsv --permutations {PERMUTATIONS}"
    with tempfile.TemporaryDirectory() as folder:

        def permuting_on(ranks: int) -> Cost:
            options = f"{search} --device cpu --threads 1 --quiet --out {ranks}".split()
            subprocess.run(["mpirun", "-n", str(ranks), coexkit, *options], cwd=folder, check=True)
            return Cost(
                json.loads(Path(folder, f"{ranks}/summary.json").read_text())["seconds"]["permutations"], None
            )

        subprocess.run(
            [coexkit, *simulation(1500, 150).split(), "--out", "simulate", "--quiet"], cwd=folder, check=True
        )
        pairs = [(permuting_on(1), permuting_on(2)) for _ in range(PAIRS)]
        np.testing.assert_equal(Path(folder, "1/null.tsv").read_text(), Path(folder, "2/null.tsv").read_text())
    one, two = sorted(pairs, key=lambda pair: pair[0].seconds / pair[1].seconds)[PAIRS // 2]
    table.row("MPI, 2 ranks", f"EgoNet, {PERMUTATIONS} relabellings", two, "one rank", one, 1.9)
