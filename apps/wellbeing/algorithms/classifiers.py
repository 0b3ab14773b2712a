"""Fitted classifiers as plain arrays, so that using them needs neither scikit-learn nor pickle."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np

from apps.core.geo import Floats

Arrays = Mapping[str, Any]


def to_arrays(pipeline: Any) -> Arrays:
    """From a fitted scaler followed by an RBF SVC, a decision tree or a random forest."""
    scaler, model = pipeline[0], pipeline[-1]
    arrays = {"mean": scaler.mean_, "scale": scaler.scale_}
    if hasattr(model, "support_vectors_"):
        return arrays | _svm_arrays(model)
    trees = [estimator.tree_ for estimator in getattr(model, "estimators_", [model])]
    roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
    children = [
        np.where(tree.feature < 0, np.arange(tree.node_count), [tree.children_left, tree.children_right]) + root
        for tree, root in zip(trees, roots, strict=True)
    ]
    return arrays | {
        "roots": roots,
        "children": np.hstack(children).astype(np.int32),  # A leaf is its own child.
        "feature": np.concatenate([tree.feature for tree in trees]).astype(np.int16),
        "threshold": np.concatenate([tree.threshold for tree in trees]),
        "shares": np.concatenate([tree.value[:, 0] for tree in trees]).astype(np.float32),
    }


def _svm_arrays(model: Any) -> dict[str, Any]:
    count = len(model.classes_)
    owner = np.repeat(np.arange(count), model.n_support_)
    pairs = list(combinations(range(count), 2))
    weights = np.column_stack(
        [(owner == a) * model.dual_coef_[b - 1] + (owner == b) * model.dual_coef_[a] for a, b in pairs]
    )
    sign = -1 if count == 2 else 1  # scikit-learn flips the two-class decision.
    return {
        "vectors": model.support_vectors_.astype(np.float16),
        "weights": sign * weights,
        "intercept": sign * model.intercept_,
        "gamma": np.float32(model.gamma),
        "votes": np.array([np.eye(count)[a] - np.eye(count)[b] for a, b in pairs]),
    }


def scores(arrays: Arrays, features: Floats) -> Floats:
    """A column for each class; a confident choice leads the others by about 2."""
    scaled = ((features - arrays["mean"]) / arrays["scale"]).astype(np.float32)
    if "vectors" in arrays:
        vectors = arrays["vectors"].astype(np.float32)
        squared = (scaled**2).sum(axis=1)[:, None] - 2 * scaled @ vectors.T + (vectors**2).sum(axis=1)
        decisions = np.exp(-arrays["gamma"] * squared) @ arrays["weights"] + arrays["intercept"]
        return np.clip(decisions, -1, 1) @ arrays["votes"]
    nodes = np.tile(arrays["roots"], (len(scaled), 1))
    while (arrays["feature"][nodes] >= 0).any():
        values = np.take_along_axis(scaled, np.maximum(arrays["feature"][nodes], 0), axis=1)
        nodes = arrays["children"][(values > arrays["threshold"][nodes]).astype(int), nodes]
    return 2 * arrays["shares"][nodes].mean(axis=1)
