import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from scenewright.adapters import journal
from scenewright.adapters.journal import SqliteJournal
from scenewright.domain.errors import ConfigError, Conflict
from scenewright.domain.geometry import Bounds
from scenewright.domain.scenes.changes import Change
from scenewright.domain.scenes.model import Monitor, Source

VERSION_1 = Path(__file__).parents[1] / "data" / "history-1.sql"


def opened(folder):
    return closing(SqliteJournal(str(folder), "localhost-1", lock_timeout_s=0.05))


def run_sql(folder, script):
    with closing(sqlite3.connect(folder / "history-localhost-1.sqlite")) as db:
        db.executescript(script)


def test_a_history_of_format_1_opens_whole(tmp_path):
    run_sql(tmp_path, VERSION_1.read_text(encoding="utf-8"))

    with opened(tmp_path) as history:
        step = history.latest("Untitled")

    (source, _, _), (item, moved, _) = step.changes
    assert (step.heading.tool, step.aliases) == ("scene_apply", {"old": "new"})
    assert (source.name, source.settings, source.notes) == ("配信", {"looping": True}, {"n": [1]})
    assert (source.audio.monitor, source.filters["Lift"].settings) == (
        Monitor.MONITOR_ONLY,
        {"db": 3},
    )
    assert (item.scene.name, item.id, item.index) == ("Main", 7, 2)
    assert (moved.transform.bounds, moved.transform.box, moved.transform.crop.left) == (
        Bounds.COVER,
        (30, 40),
        1,
    )


def test_the_history_is_bounded_by_size_but_keeps_its_newest_step(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "MAX_BYTES", 2500)
    with opened(tmp_path) as history:
        for size in (1000, 1000, 1000, 5000):
            history.push("Show", "", "", "", [Change(None, Source("", "x" * size, "scene"))])
            assert 1 <= len(history.headings("Show")) <= 2


async def test_a_second_process_waits_for_the_lock_but_not_for_ever(tmp_path):
    with opened(tmp_path) as first, opened(tmp_path) as second:
        async with first.exclusive():
            with pytest.raises(Conflict, match="Another scenewright"):
                await second.exclusive().__aenter__()
        async with second.exclusive():
            assert second.headings("Show") == []


def test_a_newer_or_damaged_history_is_named_and_left_alone(tmp_path):
    run_sql(tmp_path, "PRAGMA user_version = 2")
    with opened(tmp_path) as history, pytest.raises(ConfigError, match="newer scenewright"):
        history.headings("Show")

    (tmp_path / "history-localhost-1.sqlite").write_text("damaged" * 100)
    with opened(tmp_path) as history, pytest.raises(Conflict, match="Delete it if it is damaged"):
        history.headings("Show")
