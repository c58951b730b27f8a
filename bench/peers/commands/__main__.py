"""Runs the peer of one command, in the folder of its inputs: python -m peers.commands NAME."""

import sys

from peers.commands import genes, modules, patients, tables

OUT_OF_MEMORY = 3

try:
    next(getattr(part, sys.argv[1]) for part in (tables, modules, patients, genes) if hasattr(part, sys.argv[1]))()
except MemoryError:
    sys.exit(OUT_OF_MEMORY)
