"""The stacking order of a scene after a file has listed some of its items."""

from collections.abc import Collection, Sequence

import attrs

from scenewright.domain.scenes.model import Item


def arranged(
    current: Sequence[Item], listed: Sequence[Item], pruned: Collection[int]
) -> list[Item]:
    """The scene from back to front. `index` changes only on the items that must be moved.

    Listed items take the places that they held among the others, in the listed order. A new one
    (its id is negative) goes just behind the next listed item that exists, or else in front.
    """
    runs: list[list[Item]] = [[]]
    for item in listed:
        runs[-1].append(item)
        if item.id >= 0:
            runs.append([])
    listed_ids, next_run = {item.id for item in listed}, iter(runs)
    kept = [item for item in current if item.id not in pruned]
    order = [
        each for item in kept for each in (next(next_run) if item.id in listed_ids else [item])
    ]
    reordered = [item.id for item in order if item.id >= 0] != [item.id for item in kept]
    inserted = len(order) > len(kept)
    order += next(next_run)
    return [
        attrs.evolve(item, index=index) if reordered or (inserted and item.id < 0) else item
        for index, item in enumerate(order)
    ]
