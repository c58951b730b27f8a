"""lmQCM, fusion, groups of patients and their survival."""

import numpy as np

from harness import Array
from peers.commands.files import CLINICAL, FIRST, SECOND, logs_in, read, unit_rows, write, write_matrix


def eigengenes_of(values: Array) -> Array:
    from peers.patient_peers import in_biolearns

    members = in_biolearns(values)
    eigengenes = np.array([np.linalg.svd(unit_rows(values[genes]), full_matrices=False).Vh[0] for genes in members])
    write_matrix("eigengenes", "size", members.sum(axis=1), eigengenes)
    return eigengenes


def lmqcm() -> None:
    eigengenes_of(logs_in(FIRST)[1])


def similarity_of(features: Array) -> Array:
    """`features` has a column per patient."""
    from peers.fusion_peer import NEIGHBOURS

    dots = features.T @ features
    distances = np.sqrt(np.maximum(0, dots.diagonal()[:, None] + dots.diagonal() - 2 * dots))
    near = np.partition(distances, NEIGHBOURS)[:, : NEIGHBOURS + 1].sum(axis=1) / NEIGHBOURS
    widths = (near[:, None] + near + distances) / 6
    return np.asarray(np.exp(-0.5 * (distances / widths) ** 2) / widths)


def fuse() -> None:
    from peers.fusion_peer import in_numpy

    fused = in_numpy([similarity_of(unit_rows(logs_in(path)[1])) for path in (FIRST, SECOND)])
    write_matrix("similarity", "sample", read(CLINICAL)["sample"].to_numpy(), fused)


def compare_survival(groups: Array) -> None:
    import pandas as pd
    from lifelines import CoxPHFitter, KaplanMeierFitter
    from lifelines.statistics import multivariate_logrank_test

    days, dead = read(CLINICAL)["days", "dead"].to_numpy().T
    curves = [
        KaplanMeierFitter().fit(days[groups == k], dead[groups == k]).survival_function_ for k in np.unique(groups)
    ]
    terms = pd.get_dummies(groups, drop_first=True).assign(days=days, dead=dead)
    write("hazards", {"se": CoxPHFitter().fit(terms, "days", "dead").standard_errors_.to_numpy()})
    print(len(curves), multivariate_logrank_test(days, groups, dead).p_value)


def survival() -> None:
    compare_survival(read(CLINICAL)["subtype"].to_numpy())


def stratify() -> None:
    """It is told that there are three groups."""
    from scipy.cluster.hierarchy import fcluster, ward
    from scipy.sparse.linalg import eigsh, svds
    from scipy.stats import ttest_ind

    values = logs_in(FIRST)[1]
    _, weights, axes = svds(unit_rows(values[np.argsort(-values.var(axis=1))[:1000]]), 10)
    blocks = weights[:, None] * axes, eigengenes_of(values)
    similarity = similarity_of(np.vstack([block / np.linalg.norm(block) for block in blocks]))
    np.fill_diagonal(similarity, 0)
    roots = np.sqrt(similarity.sum(axis=1))
    places = eigsh(similarity / np.outer(roots, roots), 3, which="LA")[1]
    groups = fcluster(ward(places / np.linalg.norm(places, axis=1, keepdims=True)), 3, "maxclust")
    tests = (ttest_ind(values[:, groups == k], values[:, groups != k], axis=1, equal_var=False) for k in (1, 2, 3))
    write("differential", {f"p{k}": test.pvalue for k, test in enumerate(tests)})
    compare_survival(groups)
