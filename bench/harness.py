"""Runs coexkit and a peer on one input, checks that they agree, and prints a row of ratios."""

import ctypes
import math
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limits import limit_of

Array = NDArray[Any]

ROW_STEP = 97  # As in timer.cpp.
FEWEST_RUNS = 3  # These three are as in timed_program.hpp.
FEWEST_SECONDS = 0.5
ENOUGH_SECONDS = 4


@dataclass(frozen=True)
class Cost:
    seconds: float
    memory: int | None  # A command's peak, or what a call adds to that of its process.


@dataclass(frozen=True)
class Timed(Cost):
    answer: Array


@dataclass(frozen=True)
class Finished(Cost):
    output: str


def peak_memory() -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def restart_peak_memory() -> int:
    """Gives what is in use now, once the allocator has handed back what is not."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    return peak_memory()


def timed_on(
    prepare: Callable[[], Array], work: Callable[[Array], Array], keep: Callable[[Array], Array] = np.asarray
) -> Timed:
    """The least time of a few runs of `work(prepare())`, with the part of the answer that `keep` picks."""
    times: list[float] = []
    memory = 0
    while True:
        argument = prepare()
        before = 0 if times else restart_peak_memory()
        start = time.perf_counter()
        answer = work(argument)
        times.append(time.perf_counter() - start)
        if len(times) == 1:
            memory = peak_memory() - before
        if has_run_enough(times):
            return Timed(min(times), memory, np.array(keep(answer)))
        del argument, answer


def timed(work: Callable[[], Array], keep: Callable[[Array], Array] = np.asarray) -> Timed:
    return timed_on(lambda: np.empty(0), lambda _: work(), keep)


def has_run_enough(times: Sequence[float]) -> bool:
    return sum(times) > ENOUGH_SECONDS or (len(times) >= FEWEST_RUNS and sum(times) > FEWEST_SECONDS)


def some_rows(square: Array) -> Array:
    return square[::ROW_STEP]


def timed_program(command: Sequence[str | Path], values: Array) -> Timed:
    """Runs a program that takes its files, and prints its time and perhaps memory, as timed_program.hpp has it."""
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "input"), Path(folder, "output")
        np.concatenate([values.shape, values.ravel()]).astype(float).tofile(source)
        seconds, *memory = subprocess.check_output([*command, source, result]).splitlines()[-1].split()
        saved = np.fromfile(result)
        return Timed(float(seconds), int(memory[0]) if memory else None, saved[2:].reshape(saved[:2].astype(int)))


def timed_command(command: Sequence[str | Path], folder: Path | None = None) -> Finished:
    """A whole process, from start to exit."""
    runs: list[Finished] = []
    while not has_run_enough([run.seconds for run in runs]):
        # A child's peak memory starts from its parent's, so a small parent must measure it.
        with tempfile.NamedTemporaryFile("r") as peak:
            start = time.perf_counter()
            output = subprocess.check_output(["time", "-f", "%M", "-o", peak.name, *command], text=True, cwd=folder)
            runs.append(Finished(time.perf_counter() - start, 1024 * int(peak.read()), output))
    return min(runs, key=lambda run: run.seconds)


def seconds_in(cost: Cost) -> str:
    return f"{cost.seconds:.3g}"


def megabytes_in(cost: Cost) -> str:
    return "" if cost.memory is None else f"{cost.memory / 1e6:,.0f}"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


class Comparison:
    """A Markdown table of ratios."""

    def __init__(self, programs: Path, device: str) -> None:
        self.programs = programs
        self.device = device
        processor = re.findall(r"(?:model name|cpu family|model)\s*: (.*)", Path("/proc/cpuinfo").read_text())[:3]
        print(
            "{2}, family {0}, model {1}".format(*processor),
            f"with {len(os.sched_getaffinity(0))} cores; NumPy {np.__version__}",
        )
        print(subprocess.check_output([programs / "coexkit", "devices"], text=True))
        print(
            "| Work | Input | Peer | Seconds | Peer's | MB | Peer's | Ratio | Target |", "|---" * 9 + "|", sep="\n"
        )

    def ours(
        self, work: str, values: Array, setting: float = 0, threads: int | None = None, device: str | None = None
    ) -> Timed:
        limit = ["env", f"OMP_NUM_THREADS={threads}"] if threads else []
        timer: list[str | Path] = [self.programs / "coexkit_timer", device or self.device, work, str(setting)]
        return timed_program([*limit, *timer], values)

    def row(self, work: str, size: str, ours: Cost, name: str, peer: Cost, target: float | None) -> None:
        ratio = peer.seconds / ours.seconds
        verdict = "" if target is None else f"{target:g}x"
        if target is not None and ratio < target:
            verdict += f", **missed**: {limit_of(work)}"
        # Rounded down, so that a miss never reads as the target.
        shown = f"{math.floor(10 * ratio) / 10}x" if ratio < 100 else f"{math.floor(ratio)}x"
        print_row(
            work, size, name, *map(seconds_in, (ours, peer)), *map(megabytes_in, (ours, peer)), shown, verdict
        )

    def lone_row(self, work: str, size: str, ours: Cost, why: str) -> None:
        print_row(work, size, why, seconds_in(ours), "", megabytes_in(ours), "", "", "")

    def best_of(
        self, work: str, size: str, ours: Timed, peers: dict[str, Timed], target: float | None, tolerance: float
    ) -> None:
        """Compares with the fastest peer, once all of them have given our answer."""
        for name, peer in peers.items():
            np.testing.assert_allclose(ours.answer.ravel(), peer.answer.ravel(), tolerance, tolerance, err_msg=name)
        fastest = min(peers, key=lambda name: peers[name].seconds)
        self.row(work, size, ours, fastest, peers[fastest], target)
