"""Times coexkit beside its CPU peers. Run it through compare.sh."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import fastcluster
import numpy as np
import pandas as pd
import screcode
from scipy.spatial.distance import pdist

import inputs
from commands import compare_commands
from harness import (
    Array,
    Comparison,
    Cost,
    Finished,
    Timed,
    some_rows,
    timed,
    timed_command,
    timed_on,
    timed_program,
)
from peers import fusion_peer, numpy_peers, patient_peers, sweep_peer
from ranks import compare_ranks

CUTOFF = 0.7
NUMPY_WORKFLOW = inputs.REAL_DATA.parent / "peers/numpy_modules.py"


def wgcna(work: str, values: Array, setting: int = 0) -> dict[str, Timed]:
    script = Path(__file__).parent / "peers/wgcna.R"
    has_it = (
        shutil.which("Rscript")
        and subprocess.call(["Rscript", "-e", 'q(status = system.file(package = "WGCNA") == "")']) == 0
    )
    return {"WGCNA": timed_program(["Rscript", script, work, str(setting)], values)} if has_it else {}


def timed_modules(table: Comparison, values: Array, folder: Path, *options: str) -> Finished:
    """The command, on a `matrix.tsv` that it leaves in the folder beside its results."""
    matrix = folder / "matrix.tsv"
    pd.DataFrame(values).add_prefix("s").to_csv(matrix, sep="\t", index_label="gene")
    common = ["--scale", "log2", "--device", "cpu", "--no-report", "--out", str(folder)]
    return timed_command([table.programs / "coexkit", "modules", matrix, *common, *options])


def compare_workflow(table: Comparison) -> None:
    if not NUMPY_WORKFLOW.exists():
        print(f"Skipping the workflow: there is no {NUMPY_WORKFLOW}", file=sys.stderr)
        return
    cases = [*inputs.real("leukaemia", inputs.LEUKAEMIA), *inputs.real("SEQC", inputs.SEQC)]
    for name, values in [*cases, inputs.sparse(1500, 150), inputs.sparse(20_000, 500), inputs.dense(12_625, 128)]:
        with tempfile.TemporaryDirectory() as folder:
            ours = timed_modules(table, values, Path(folder), "--cutoff", str(CUTOFF))
            peer = timed_command(
                [sys.executable, NUMPY_WORKFLOW, Path(folder, "matrix.tsv"), str(CUTOFF), "2", "5"]
            )
            sizes = json.loads(Path(folder, "summary.json").read_text())["results"]["cluster_sizes"]
        np.testing.assert_equal(sizes, json.loads(peer.output)["sizes"])
        table.row("Module workflow", name, ours, "NumPy", peer, 3 if "dense" in name else 8)


def compare_sweep(table: Comparison) -> None:
    """Our time is that of the whole command. The peer neither reads a file nor checks against chance."""
    for name, values in [*inputs.real("SEQC", inputs.SEQC), inputs.sparse(1500, 150), inputs.dense(1500, 150)]:
        with tempfile.TemporaryDirectory() as folder:
            ours = timed_modules(table, values, Path(folder), "--sweep")
            found = pd.read_csv(Path(folder, "sweep.tsv"), sep="\t").query("passes")
        peer = timed(partial(sweep_peer.sweep, values, found[["cutoff", "steps"]].to_numpy()))
        np.testing.assert_equal(found["edges"].to_numpy(), peer.answer[:, 0])
        # Where Ward's distances tie, as they mostly do at 0 steps, other trees are as valid.
        same = np.isclose(found[["total_score", "size_sd"]], peer.answer[:, 1:], 1e-9, 0).all(axis=1)
        np.testing.assert_array_less(0.5, same[found["steps"] > 0].mean())
        np.testing.assert_equal(same[found["chosen"]], True)
        table.row("Sweep", name, ours, "NumPy in a loop", peer, 20)


def compare_edges(table: Comparison) -> None:
    cases = [inputs.sparse(1500, 150), inputs.sparse(20_000, 500), inputs.dense(20_000, 500)]
    for name, values in [*inputs.real("leukaemia", inputs.LEUKAEMIA), *cases]:
        ours = table.ours("edges", values, CUTOFF)
        np.testing.assert_equal(ours.answer[0], numpy_peers.adjacency(values, CUTOFF).sum(axis=1))
        peer = timed(partial(numpy_peers.edges, values, CUTOFF, np.float32), some_rows)
        table.row("Correlation to edges", name, ours, "NumPy float32", peer, 3)


def compare_correlation(table: Comparison) -> None:
    for name, values in [
        *inputs.real("leukaemia", inputs.LEUKAEMIA),
        inputs.sparse(1500, 150),
        inputs.sparse(15_000, 500),  # At 20,000, numpy.corrcoef crashes in OpenBLAS.
    ]:
        for work, in_numpy in (("pearson", np.corrcoef), ("spearman", numpy_peers.spearman)):
            # On a large input WGCNA takes minutes, and is never the faster peer.
            peers = wgcna(work, values) if len(values) < 5000 else {}
            peers["NumPy"] = timed(partial(in_numpy, values), some_rows)
            table.best_of(f"Dense {work.title()}", name, table.ours(work, values), peers, 2, 1e-10)


def compare_gtom(table: Comparison) -> None:
    for name, values in [
        *inputs.real("leukaemia", inputs.LEUKAEMIA),
        inputs.sparse(12_625, 128),
        inputs.dense(12_625, 128),
    ]:
        network = numpy_peers.adjacency(values, CUTOFF)
        keep = partial(numpy_peers.some_rows_with_isolated_genes, network=network)
        for steps in (2, 3):
            peers = {"NumPy float32": timed(partial(numpy_peers.gtom, network, steps, False), keep)}
            if network.mean() < 0.02:
                peers["SciPy sparse"] = timed(partial(numpy_peers.gtom, network, steps, True), keep)
            table.best_of(f"GTOM, {steps} steps", name, table.ours("gtom", values, steps), peers, 20, 1e-6)
    name, values = inputs.sparse(5000, 128)
    for steps in (2, 3):
        if peers := wgcna("gtom", values, steps):
            table.best_of(f"GTOM, {steps} steps", name, table.ours("gtom", values, steps), peers, 100, 1e-12)


def fastcluster_heights(points: Array) -> Timed:
    """It may overwrite the distances, as coexkit does, so each run gets its own."""
    distances = pdist(points)
    return timed_on(distances.copy, lambda own: fastcluster.linkage(own, "ward", preserve_input=False)[:, 2])


def compare_ward(table: Comparison) -> None:
    for name, values in [
        *inputs.real("leukaemia", inputs.LEUKAEMIA),
        inputs.sparse(1500, 150),
        inputs.sparse(7000, 260),
        inputs.sparse(20_000, 20),
    ]:
        table.best_of(
            "Ward", name, table.ours("ward", values), {"fastcluster": fastcluster_heights(values)}, 2, 1e-9
        )


def in_screcode(counts: Array) -> Array:
    method = screcode.RECODE(version=1, fast_algorithm=False, decimals=14, verbose=False)
    return np.asarray(method.fit_transform(counts.T).T)


def compare_recode(table: Comparison) -> None:
    cases = [inputs.counts(1500, 150), inputs.counts(20_000, 500), inputs.counts(5000, 3000)]
    for name, values in [*inputs.real("SEQC counts", inputs.SEQC_COUNTS), *cases]:
        table.best_of(
            "RECODE", name, table.ours("recode", values), {"screcode": timed(partial(in_screcode, values))}, 5, 1e-7
        )


def compare_svm(table: Comparison) -> None:
    ratios = []
    for samples in (25, 52, 111, 250, 500):
        for name, values in (inputs.svm_sets(samples, 0), inputs.svm_sets(samples, 0.8)):
            ours = table.ours("svm", values, threads=1)
            peer = timed_program([table.programs / "coexkit_libsvm"], values)
            # LIBSVM's side gives NaN for a fit that is ill-posed.
            np.testing.assert_array_less(np.nanmax(abs(ours.answer - peer.answer)), 1e-4)
            table.row("SVM fits, one core", name, ours, "LIBSVM", peer, None)
            ratios.append((ours.seconds, peer.seconds))
    mean_ours, mean_peer = np.exp(np.log(ratios).mean(axis=0))
    table.row("SVM fits, one core", "geometric mean", Cost(mean_ours, None), "LIBSVM", Cost(mean_peer, None), 15)


def compare_max_t(table: Comparison) -> None:
    permutations = 10_000
    cases = [*inputs.real("leukaemia", inputs.LEUKAEMIA), inputs.sparse(1500, 150), inputs.sparse(20_000, 500)]
    for name, values in cases:
        for share in (3, 2):
            labels = np.minimum(np.arange(values.shape[1]) % share, 1)
            ours = table.ours("max-t", np.vstack([labels, values]), permutations)
            peer = timed(partial(numpy_peers.max_t, values, labels, permutations))
            # The two draw different relabellings.
            table.best_of(
                "Max-t, 10,000 permutations", f"{name}, 1 in {share} is A", ours, {"NumPy": peer}, 2, 0.03
            )


def compare_lmqcm(table: Comparison) -> None:
    for name, values in [*inputs.real("SEQC", inputs.SEQC), inputs.sparse(1500, 150), inputs.sparse(10_000, 500)]:
        peers = {"biolearns": timed(partial(patient_peers.in_biolearns, values))}
        table.best_of("lmQCM", name, table.ours("lmqcm", values), peers, 50, 0)


def compare_fusion(table: Comparison) -> None:
    for patients, count in ((300, 2), (2000, 2), (2000, 3)):
        views = patient_peers.kernels([inputs.logs(200 + view, patients, 10) for view in range(count)])
        name = f"{count} views of {patients:,} patients"
        ours = table.ours("fusion", np.vstack(views))
        table.best_of(
            "Fusion", name, ours, {"NumPy": timed(partial(fusion_peer.in_numpy, views), some_rows)}, 10, 1e-12
        )
        table.row("Fusion", name, ours, "snfpy", timed(partial(patient_peers.in_snfpy, views)), 10)


def compare_reading(table: Comparison) -> None:
    """Each file is about 100 MB."""
    cases = {
        "four decimals": inputs.logs(29_000, 500, 40),
        "all digits": np.log2(inputs.logs(11_000, 500, 40)),
        "counts": inputs.counts(60_000, 640)[1].astype(int),
    }
    script = Path(__file__).parent / "peers/fread.R"
    for name, values in cases.items():
        with tempfile.TemporaryDirectory() as folder:
            matrix, unused = Path(folder, "matrix.tsv"), np.zeros((1, 1))
            pd.DataFrame(values).add_prefix("s").add_prefix("g", axis=0).to_csv(
                matrix, sep="\t", index_label="gene"
            )
            ours = timed_program([table.programs / "coexkit_reader", matrix], unused)
            np.testing.assert_equal(ours.answer, values)
            peers = {"data.table": timed_program(["Rscript", script, matrix], unused)}
            table.best_of("Reading a TSV", f"{name}, {matrix.stat().st_size / 1e6:.0f} MB", ours, peers, 1, 1e-14)


ROWS: dict[str, Callable[[Comparison], None]] = {
    "workflow": compare_workflow,
    "sweep": compare_sweep,
    "edges": compare_edges,
    "correlation": compare_correlation,
    "gtom": compare_gtom,
    "ward": compare_ward,
    "recode": compare_recode,
    "svm": compare_svm,
    "max-t": compare_max_t,
    "lmqcm": compare_lmqcm,
    "fusion": compare_fusion,
    "reading": compare_reading,
    "ranks": compare_ranks,
    "commands": compare_commands,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder that holds coexkit and coexkit_timer")
    parser.add_argument("rows", nargs="*", help=f"some of {', '.join(ROWS)}; all by default")
    arguments = parser.parse_args()
    comparison = Comparison(arguments.programs, "cpu")
    for row in arguments.rows or ROWS:
        ROWS[row](comparison)
