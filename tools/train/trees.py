"""Grows boosted trees with LightGBM, and recasts them as the product's Forest."""

from typing import Any

import lightgbm
import numpy as np

from clipdown.extract.arrays import Floats
from clipdown.extract.forest import Forest

_DEPTH = 6
_SETTINGS = {
    "objective": "cross_entropy",
    "max_depth": _DEPTH,
    "num_leaves": 40,
    "max_bin": 31,
    "min_data_in_leaf": 60,
    "min_sum_hessian_in_leaf": 0.5,
    "lambda_l2": 5,
    "feature_fraction": 0.3,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}


def fit_forest(features: Floats, label: Floats, weight: Floats, trees: int, rate: float) -> Forest:
    """`features` has a row for each block."""
    settings = _SETTINGS | {"learning_rate": rate}
    data = lightgbm.Dataset(features, label, weight=weight, params=settings)
    return as_forest(lightgbm.train(settings, data, trees))


def as_forest(booster: lightgbm.Booster) -> Forest:
    roots = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    inner = 2**_DEPTH - 1
    questions: dict[tuple[int, float], int] = {}
    question = np.zeros((inner, len(roots)), np.int32)
    value = np.zeros((len(roots), inner + 1), np.float32)

    def place(node: dict[str, Any], tree: int, at: int) -> None:
        if at >= inner:
            value[tree, at - inner] = node["leaf_value"]
            return
        if "split_feature" in node:
            key = node["split_feature"], node["threshold"]
            question[at, tree] = questions.setdefault(key, len(questions))
        # An early leaf is repeated down both sides, so that every tree is complete.
        place(node.get("left_child", node), tree, 2 * at + 1)
        place(node.get("right_child", node), tree, 2 * at + 2)

    for tree, root in enumerate(roots):
        place(root, tree, 0)
    feature, threshold = zip(*questions, strict=True)
    return Forest(np.array(feature, np.int32), np.array(threshold, np.float32), question, value)
