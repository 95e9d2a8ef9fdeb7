"""Which jobs of a batch have to wait for which, to end as if they had run in order."""

from collections.abc import Sequence
from typing import NamedTuple


class Footprint(NamedTuple):
    reads: frozenset[str]
    writes: frozenset[str]


def prerequisites(jobs: Sequence[Footprint | None]) -> list[list[int]]:
    """For each job, the earlier ones that it must follow. None is a job with unknown files."""
    return [
        [earlier for earlier in range(place) if _clash(jobs[earlier], job)]
        for place, job in enumerate(jobs)
    ]


def _clash(one: Footprint | None, other: Footprint | None) -> bool:
    if one is None or other is None:
        return True
    return bool(one.writes & (other.reads | other.writes) or one.reads & other.writes)
