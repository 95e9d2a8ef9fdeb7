import math

import pytest

from scenewright.domain.editing.batches import Footprint, prerequisites
from scenewright.domain.editing.encoding import tempo_filters
from scenewright.domain.editing.findings import DetectorLog
from scenewright.domain.editing.loudness import (
    Goal,
    Loudness,
    Setting,
    first_setting,
    meets,
    next_setting,
)
from scenewright.domain.editing.verdict import cause_of, lost_a_write

GOAL = Goal(-16, -1.5)


def test_a_limiter_is_used_only_when_the_peak_would_not_fit() -> None:
    assert first_setting(Loudness(-26, -12), GOAL) == Setting(10)
    assert first_setting(Loudness(-26, -11), GOAL) == Setting(10, -2)


def test_a_peak_that_only_rounds_to_the_ceiling_does_not_meet_it() -> None:
    assert meets(Loudness(-16.2, -1.6), GOAL)
    assert not meets(Loudness(-16, -1.5), GOAL)
    assert not meets(Loudness(-16.5, -3), GOAL)


def test_a_retry_corrects_both_errors() -> None:
    retry = next_setting([(Setting(10, -2), Loudness(-17, -0.5))], GOAL)

    assert retry == pytest.approx(Setting(11, -3.25))


@pytest.mark.parametrize("factor", [0.01, 0.5, 1, 2.5, 100])
def test_tempo_steps_stay_in_range_and_multiply_to_the_factor(factor: float) -> None:
    steps = [float(step.partition("=")[2]) for step in tempo_filters(factor)]

    assert math.prod(steps) == pytest.approx(factor)
    assert all(0.5 <= step <= 2 for step in steps)


def test_jobs_wait_only_for_those_that_share_a_written_file() -> None:
    def job(reads: str, writes: str) -> Footprint:
        return Footprint(frozenset(reads), frozenset(writes))

    jobs = [job("a", "b"), job("a", "c"), job("b", "d"), job("x", "a"), job("x", "d"), None]

    assert prerequisites(jobs) == [[], [], [0], [0, 1], [2], [0, 1, 2, 3, 4]]


def test_a_full_disk_is_named_even_after_an_exit_code_of_zero() -> None:
    errors = ["[h264 @ 0x1] odd frame", "Error writing trailer of a.mp4: No space left on device"]

    assert lost_a_write(errors)
    assert cause_of(errors) == "The disk is full."


def test_a_cause_is_one_line_without_addresses_or_noise() -> None:
    errors = ["[aac @ 0x55] Bad rate.", "middle", "Error opening encoder", "Conversion failed!"]

    assert cause_of(errors) == "aac: Bad rate; Error opening encoder."


def test_a_files_own_tags_cannot_pass_for_findings() -> None:
    log = DetectorLog(offset=10)

    log.hear("    title : [silencedetect @ 0x1] silence_start: 1")
    log.hear("[silencedetect @ 0x1] silence_start: 2.5")
    log.hear("[astats@length @ 0x1] Number of samples: 32000")
    log.close(8000)

    assert (log.sounds.items, log.silences.items) == ([[10, 12.5]], [[12.5, 14]])
