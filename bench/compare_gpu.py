"""Times coexkit on one card, beside PyTorch, CuPy and its own CPU backend. gpu_check.sh runs it."""

import argparse
import importlib.util
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch

import inputs
from harness import Array, Comparison, Timed, timed
from peers import numpy_peers, torch_peers

CUTOFF = 0.7
HAS_CUPY = torch.cuda.is_available() and importlib.util.find_spec("cupy") is not None
if HAS_CUPY:
    from peers import cupy_peers


def timed_peer(work: Callable[[], Array], keep: Callable[[Array], Array] = np.asarray) -> Timed:
    """Afterwards the peer hands back the memory that it has cached."""
    result = timed(work, keep)
    torch.cuda.empty_cache()
    if HAS_CUPY:
        cupy_peers.release()
    return result


def beside_the_cpu(
    table: Comparison, title: str, size: str, work: str, values: Array, setting: float, target: float | None = None
) -> Timed:
    ours = table.ours(work, values, setting)
    on_cpu = table.ours(work, values, setting, device="cpu")
    # Only RECODE may differ between devices.
    table.best_of(title, size, ours, {"coexkit on the CPU": on_cpu}, target, 1e-7 if work == "recode" else 0)
    return ours


def compare_workflow(table: Comparison, shrink: int) -> None:
    name, values = inputs.sparse(20_000 // shrink, 500)
    ours = beside_the_cpu(table, "Module workflow", name, "modules", values, CUTOFF)
    torch_peers.cluster_sizes(values[:2000], CUTOFF, table.device)
    peer = timed_peer(partial(torch_peers.cluster_sizes, values, CUTOFF, table.device))
    np.testing.assert_equal(np.sort(np.bincount(ours.answer[0].astype(int))[1:]), peer.answer)
    table.row("Module workflow", name, ours, f"PyTorch + {torch_peers.CLUSTERER}", peer, 5)


def compare_edges(table: Comparison, shrink: int) -> None:
    name, values = inputs.sparse(60_000 // shrink, 500)
    ours = beside_the_cpu(table, "Correlation to edges", name, "edges", values, CUTOFF)
    peers = {"PyTorch": partial(torch_peers.edges, values, CUTOFF, table.device)}
    if HAS_CUPY:
        peers["CuPy"] = partial(cupy_peers.edges, values, CUTOFF)
    for peer, work in peers.items():
        found = timed_peer(work, lambda pairs: np.bincount(pairs.ravel(), minlength=len(values)))
        table.best_of("Correlation to edges", name, ours, {peer: found}, 3, 0)


def compare_gtom(table: Comparison, shrink: int) -> None:
    name, values = inputs.sparse(30_000 // shrink, 128)
    ours = beside_the_cpu(table, "GTOM, 3 steps", name, "gtom", values, 3)
    network = np.asarray(torch_peers.adjacency(values, CUTOFF, table.device).cpu())
    keep = partial(numpy_peers.some_rows_with_isolated_genes, network=network)
    peers = {"PyTorch, int8": partial(torch_peers.gtom, network, 3, table.device)}
    if HAS_CUPY:
        peers["CuPy, TF32"] = partial(cupy_peers.gtom, network, 3)
    for peer, work in peers.items():
        table.best_of("GTOM, 3 steps", name, ours, {peer: timed_peer(work, keep)}, 2, 0)


def compare_recode(table: Comparison, shrink: int) -> None:
    name, values = inputs.counts(20_000 // shrink, 5000 // shrink)
    ours = beside_the_cpu(table, "RECODE", name, "recode", values, 0)
    for driver in ("gesvd", "gesvda") if table.device == "cuda" else (None,):
        torch_peers.singular_values(values[:200, :100].copy(), table.device, driver)
        peer = timed_peer(partial(torch_peers.singular_values, values, table.device, driver))
        table.row("RECODE", name, ours, f"PyTorch SVD alone, {driver}", peer, 2)


def compare_egonet(table: Comparison, shrink: int) -> None:
    permutations = 10_000 // shrink
    study = np.array([[5000, 37, 74]])
    title = f"EgoNet, {permutations:,} permutations"
    beside_the_cpu(table, title, "null, 5,000 x 111", "egonet", study, permutations, 5)


ROWS: dict[str, Callable[[Comparison, int], None]] = {
    "workflow": compare_workflow,
    "edges": compare_edges,
    "gtom": compare_gtom,
    "recode": compare_recode,
    "egonet": compare_egonet,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder that holds coexkit and coexkit_timer")
    parser.add_argument("rows", nargs="*", help=f"some of {', '.join(ROWS)}; all by default")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda", help="cpu only rehearses the script")
    parser.add_argument("--shrink", type=int, default=1, help="divide the sizes by this, for a small card")
    arguments = parser.parse_args()
    comparison = Comparison(arguments.programs, arguments.device)
    for row in arguments.rows or ROWS:
        ROWS[row](comparison, arguments.shrink)
