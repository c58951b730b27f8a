"""lmQCM and similarity fusion in their Python packages."""

import contextlib
import io

import numpy as np
import pandas as pd
import snf
from biolearns.coexpression import lmQCM

from harness import Array
from peers.fusion_peer import NEIGHBOURS, ROUNDS


def in_biolearns(values: Array) -> Array:
    """A row per module, with a 1 for each of its genes."""
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        modules = lmQCM(pd.DataFrame(values), gamma=0.8, lambdaa=2, CCmethod="spearman").fit()[0]
    return np.array([np.isin(np.arange(len(values)), module) for module in modules])


def kernels(views: list[Array]) -> list[Array]:
    return list(snf.make_affinity([view.T for view in views], metric="euclidean", K=NEIGHBOURS))


def in_snfpy(views: list[Array]) -> Array:
    """It makes the same products as SNFtool, but normalises between them otherwise, so its answer differs."""
    return np.asarray(snf.snf(views, K=NEIGHBOURS, t=ROUNDS))
