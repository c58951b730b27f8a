"""Every command from start to exit, reading, writing and the report included, on cohorts of four shapes."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from harness import Comparison, Finished, timed_command

SHAPES = [(1500, 150), (20_000, 500), (2000, 5000), (60_000, 100)]
MODULE_SIZE = 100
TARGET = 2

MATRIX = "simulate/expression.tsv --scale counts"
CLINICAL = "simulate/clinical.tsv"
CONTRAST = f"--clinical {CLINICAL} --group subtype --contrast A,B"

# A peer is stopped at the later of these, and may take this share of the machine's memory.
PEER_SECONDS = 30
PEER_RATIO = 3
PEER_MEMORY = 0.8
TIMED_OUT = 124
CRASHED = 139  # A segmentation fault.
OUT_OF_MEMORY = 3  # As in peers/commands/__main__.py.


@dataclass(frozen=True)
class Command:
    line: str
    peer: str = ""
    table: str = ""  # That both write. Its `column`, or else its second, must agree...
    column: str = ""
    tolerance: float = 1e-9  # ...this closely.
    name: str = ""  # Of its folder and of its peer, if that is not its first word.

    @property
    def folder(self) -> str:
        return self.name or self.line.split()[0]

    @property
    def title(self) -> str:
        return f"`{self.line.split()[0]}{f' --{self.name}' if self.name else ''}`"


def simulation(genes: int, samples: int) -> str:
    planted = f"--modules {genes // 2 // MODULE_SIZE} --module-size {MODULE_SIZE} --weakest 0.5 --subtypes 3"
    return f"simulate --genes {genes} --samples {samples} {planted}"


def commands_on(genes: int, samples: int) -> Iterator[Command]:
    """In an order in which each finds its input."""
    both = "simulate/expression.tsv second.tsv --scale counts"
    outcomes = "--time days --event dead"
    yield Command(simulation(genes, samples), "NumPy")
    yield Command("inspect simulate/expression.tsv", "Polars")
    yield Command(f"modules {MATRIX} --cutoff 0.85", "NumPy", "genes", "degree")
    yield Command(
        f"modules {MATRIX} --cutoff 0.85 {CONTRAST}", "NumPy", "separation", "separation", name="contrast"
    )
    yield Command(f"compare {both} --cutoff 0.85", "NumPy", "preservation", "density")
    yield Command(f"denoise {MATRIX}", "screcode", "denoised", tolerance=1e-6)
    yield Command(f"correlate {MATRIX} --cutoff 0.85", "NumPy", "edges", "correlation")
    yield Command(f"gtom {MATRIX} --cutoff 0.85 --top 3000", "NumPy", "gtom", tolerance=1e-6)
    yield Command(f"lmqcm {MATRIX}", "biolearns", "eigengenes", "size")
    yield Command(f"fuse {both}", "NumPy", "similarity")
    yield Command(f"stratify {MATRIX} --clinical {CLINICAL} {outcomes}", "biolearns, NumPy", "eigengenes", "size")
    yield Command(f"survival {CLINICAL} --group subtype {outcomes}", "lifelines", "hazards", "se", 1e-4)
    yield Command(f"differential {MATRIX} {CONTRAST}", "SciPy", "differential", "t")
    yield Command("enrich modules/genes.tsv --by module --gene-sets planted.gmt", "SciPy", "enrichment", "p")
    yield Command(f"permute {MATRIX} {CONTRAST}", "NumPy", "tests", "p", 0.04)
    yield Command(f"egonet {MATRIX} {CONTRAST} --network simulate/network.tsv --permutations 100 --max-samples 50")
    yield Command("merge shards")


def add_other_inputs(coexkit: Path, folder: Path) -> None:
    """A second matrix, the planted modules as gene sets, and the shards of a run."""
    shutil.copy(folder / "simulate/expression.tsv", folder / "second.tsv")
    sets: dict[str, list[str]] = {}
    for line in (folder / "simulate/truth.tsv").read_text().splitlines()[1:]:
        gene, module = line.split("\t")
        sets.setdefault(module, []).append(gene)
    (folder / "planted.gmt").write_text("".join("\t".join([name, "", *own]) + "\n" for name, own in sets.items()))
    for shard in (1, 2):
        options = f"permute {MATRIX} {CONTRAST} --shard {shard}/2 --out shards --quiet"
        subprocess.run([coexkit, *options.split()], cwd=folder, check=True)


def answer_in(folder: Path, command: Command) -> pl.Series:
    """Sorted, since the two list rows in their own orders."""
    table = pl.read_csv(folder / f"{command.table}.tsv", separator="\t", null_values="NA", infer_schema_length=None)
    return (table[command.column] if command.column else table.to_series(1)).sort()


def compare_with_peer(table: Comparison, command: Command, size: str, ours: Finished, folder: Path) -> None:
    patience = max(PEER_SECONDS, PEER_RATIO * ours.seconds)
    memory = int(PEER_MEMORY * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    limits = ["timeout", f"{patience:.1f}", "prlimit", f"--data={memory}"]
    python = ["env", f"PYTHONPATH={Path(__file__).resolve().parent}", sys.executable, "-W", "ignore"]
    try:
        peer = timed_command([*limits, *python, "-m", "peers.commands", command.folder], folder)
    except subprocess.CalledProcessError as failure:
        endings = {
            TIMED_OUT: f"stopped at {patience:.0f} s",
            OUT_OF_MEMORY: f"needs over {memory / 1e9:.0f} GB",
            CRASHED: "crashed",
        }
        table.lone_row(command.title, size, ours, f"{command.peer}: {endings[failure.returncode]}")
        return
    if command.table:
        answers = (answer_in(folder / side, command) for side in (command.folder, "peer"))
        np.testing.assert_allclose(
            next(answers), next(answers), command.tolerance, command.tolerance, err_msg=command.line
        )
    table.row(command.title, size, ours, command.peer, peer, TARGET)


def compare_commands(table: Comparison) -> None:
    coexkit = (table.programs / "coexkit").resolve()

    def run(command: Command, folder: Path) -> Finished:
        out = [] if command.folder in ("inspect", "devices") else ["--out", command.folder, "--quiet"]
        return timed_command([coexkit, *command.line.split(), *out], folder)

    for genes, samples in SHAPES:
        size = f"{genes:,} x {samples:,}"
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for command in commands_on(genes, samples):
                ours = run(command, folder)
                if command.folder == "simulate":
                    add_other_inputs(coexkit, folder)
                if command.peer:
                    compare_with_peer(table, command, size, ours, folder)
                else:
                    table.lone_row(command.title, size, ours, "none")
    with tempfile.TemporaryDirectory() as name:
        for command in (Command("demo"), Command("devices")):
            table.lone_row(command.title, "", run(command, Path(name)), "none")
