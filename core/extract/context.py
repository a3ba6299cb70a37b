"""Describes each block by the first opinion of the blocks around it, for a second opinion."""

import numpy as np

from clipdown.extract.arrays import Floats, earliest, latest, nearest, running
from clipdown.extract.features import Columns, Relatives
from clipdown.extract.survey import Survey

_CORE_SHARES = (0.6, 0.9)  # of the likely content, in the smallest box that is called its core


def describe_context(page: Survey, relatives: Relatives, chance: Floats) -> Columns:
    words = page.text.words + 0.5
    likely = words * chance
    return (
        {"chance": chance}
        | _along_the_page(words, chance)
        | _in_boxes(page, relatives, words, likely)
        | _in_groups(relatives, words, likely, chance)
    )


def _along_the_page(words: Floats, chance: Floats) -> Columns:
    place = np.arange(len(words))
    padded = np.concatenate(([0, 0], chance, [0, 0]))
    all_words, likely = running(words), running(words * chance)
    unlikely = all_words - likely
    total = likely[-1] + 1
    columns: Columns = {
        "chance_before": padded[1:-3],
        "chance_before2": padded[:-4],
        "chance_after": padded[3:-1],
        "chance_after2": padded[4:],
        "likely_before": likely[:-1] / total,
        "likely_after": (likely[-1] - likely[1:]) / total,
        "likely_total": np.full(len(words), total),
        "likely_confidence": np.full(len(words), (words * chance**2).sum() / total),
    }
    for reach in (4, 15):
        low, high = np.maximum(place - reach, 0), np.minimum(place + 1 + reach, len(words))
        columns[f"window_before{reach}"] = (likely[:-1] - likely[low]) / (
            all_words[:-1] - all_words[low] + 1
        )
        columns[f"window_after{reach}"] = (likely[high] - likely[1:]) / (
            all_words[high] - all_words[1:] + 1
        )
    sure = chance > 0.75 * chance.max()
    before = np.append(-1, latest(sure)[:-1])
    after = np.append(earliest(sure)[1:], len(words))
    columns["gap_before"] = np.where(before < 0, 9999, place - before)
    columns["gap_after"] = np.where(after == len(words), 9999, after - place)
    # What would have to be taken in with it, on the way from the middle of the content.
    middle = likely.searchsorted(likely[-1] / 2)
    columns["detour"] = np.abs(unlikely[:-1] - unlikely[middle])
    return columns


def _in_boxes(page: Survey, relatives: Relatives, words: Floats, likely: Floats) -> Columns:
    boxes, home = page.layout.boxes, page.layout.home
    box_words, box_likely = page.per_box(np.array([words, likely]))
    mean, share = box_likely / box_words, box_likely / (box_likely[0] + 1e-6)
    columns: Columns = {}
    for relation, box in relatives.boxes.items():
        columns[f"{relation}_chance"] = mean[box]
        columns[f"{relation}_likely"] = share[box]
    for least in _CORE_SHARES:
        holds_core = share >= least
        holds_core[0] = True
        core = holds_core.nonzero()[0][-1]
        joint = nearest(boxes.parent, holds_core)[home]
        branch = nearest(boxes.parent, holds_core[boxes.parent])[home]
        columns[f"core{least}_above"] = boxes.depth[core] - boxes.depth[joint]
        columns[f"core{least}_below"] = boxes.depth[home] - boxes.depth[joint]
        columns[f"core{least}_joint"] = mean[joint]
        columns[f"core{least}_extra"] = share[joint] - share[core]
        columns[f"core{least}_branch"] = mean[branch]
        columns[f"core{least}_branch_share"] = share[branch]
    return columns


def _in_groups(relatives: Relatives, words: Floats, likely: Floats, chance: Floats) -> Columns:
    columns: Columns = {"heading_chance": chance[np.maximum(relatives.heading, 0)]}
    for name, group in (("template", relatives.template), ("section", relatives.heading + 1)):
        group_likely = np.bincount(group, likely)[group]
        columns[f"{name}_chance"] = group_likely / np.bincount(group, words)[group]
        columns[f"{name}_likely"] = group_likely / (likely.sum() + 1)
    return columns
