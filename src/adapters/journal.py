"""The `Journal` port, on SQLite, which brings atomic writes and locks on every system."""

import asyncio
import json
import os
import re
import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import cached_property

from scenewright.adapters.journal_format import FORMAT_VERSION, decode, encode
from scenewright.application.ports.journal import Heading, Step
from scenewright.domain.errors import ConfigError, Conflict
from scenewright.domain.scenes.changes import Aliases, Change

MAX_STEPS = 200
MAX_BYTES = 64 << 20
_LOCK_POLL_S = 0.002

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS steps (
    number INTEGER PRIMARY KEY, collection TEXT, time TEXT, tool TEXT, summary TEXT, size INTEGER
);
CREATE TABLE IF NOT EXISTS bodies (
    number INTEGER PRIMARY KEY REFERENCES steps ON DELETE CASCADE, aliases TEXT, changes TEXT
);
PRAGMA user_version = {FORMAT_VERSION};
"""
_TRIM = """
DELETE FROM steps WHERE number IN (
    SELECT number FROM (
        SELECT number, row_number() OVER newest AS place, sum(size) OVER newest AS total
        FROM steps WHERE collection = ? WINDOW newest AS (ORDER BY number DESC)
    ) WHERE place > ? OR (total > ? AND place > 1)
)
"""
_LATEST = "(SELECT max(number) FROM steps WHERE collection = ?)"


class SqliteJournal:
    def __init__(self, folder: str | None, obs_key: str, lock_timeout_s: float) -> None:
        if folder is None:
            from platformdirs import user_state_dir

            folder = user_state_dir("scenewright", False)
        self._folder = os.path.abspath(os.path.expanduser(folder))
        self._stem = os.path.join(self._folder, "history-" + re.sub(r"[^\w.-]", "_", obs_key))
        self._lock_timeout_s = lock_timeout_s
        self._turn = asyncio.Lock()
        self._open: list[sqlite3.Connection] = []

    @asynccontextmanager
    async def exclusive(self) -> AsyncIterator[None]:
        async with self._turn:
            await self._lock_out_other_processes()
            try:
                with self._history():  # Found broken now, it stops the edit before it starts.
                    pass
                yield
            finally:
                self._lock.execute("ROLLBACK")

    def push(
        self, collection: str, time: str, tool: str, summary: str, changes: list[Change]
    ) -> None:
        body = encode(changes)
        with self._history() as db:
            row = (collection, time, tool, summary, len(body))
            number = db.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
            db.execute("INSERT INTO bodies VALUES (?, '{}', ?)", (number, body))
            db.execute(_TRIM, (collection, MAX_STEPS, MAX_BYTES))

    def latest(self, collection: str) -> Step | None:
        with self._history() as db:
            row = db.execute(
                "SELECT number, time, tool, summary, changes, aliases FROM steps "
                f"JOIN bodies USING (number) WHERE number = {_LATEST}",
                (collection,),
            ).fetchone()
        return Step(Heading(*row[:4]), decode(row[4]), json.loads(row[5])) if row else None

    def pop(self, collection: str, aliases: Aliases) -> None:
        with self._history() as db:
            at_latest = f"WHERE number = {_LATEST}"
            [own] = db.execute(f"SELECT aliases FROM bodies {at_latest}", (collection,)).fetchone()
            db.execute(f"DELETE FROM steps {at_latest}", (collection,))
            if passed_on := {**json.loads(own), **aliases}:
                db.execute(
                    f"UPDATE bodies SET aliases = json_patch(aliases, ?) {at_latest}",
                    (json.dumps(passed_on), collection),
                )

    def headings(self, collection: str) -> list[Heading]:
        with self._history() as db:
            query = "SELECT number, time, tool, summary FROM steps WHERE collection = ?"
            return [Heading(*row) for row in db.execute(query, (collection,))][::-1]

    def close(self) -> None:
        for connection in self._open:
            connection.close()

    async def _lock_out_other_processes(self) -> None:
        """The system frees a write lock when its process dies, so none can go stale."""
        loop = asyncio.get_running_loop()
        deadline = loop.time() + self._lock_timeout_s
        while True:
            try:
                self._lock.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.Error as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise self._unusable(error) from None
            if loop.time() > deadline:
                raise Conflict("Another scenewright is still editing this OBS. Try again shortly.")
            await asyncio.sleep(_LOCK_POLL_S)

    @contextmanager
    def _history(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._database as db:
                yield db
        except sqlite3.Error as error:
            raise self._unusable(error) from None

    @cached_property
    def _lock(self) -> sqlite3.Connection:
        lock = self._connect(".lock", timeout_s=0)
        lock.isolation_level = None
        return lock

    @cached_property
    def _database(self) -> sqlite3.Connection:
        db = self._connect(".sqlite", timeout_s=5)
        [version] = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise ConfigError(f"{self._stem}.sqlite is from a newer scenewright. Upgrade this one.")
        if not version:
            db.executescript("PRAGMA journal_mode = WAL;" + _SCHEMA)
        db.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
        return db

    def _connect(self, suffix: str, timeout_s: float) -> sqlite3.Connection:
        # The history can hold a stream's URL, so only its owner may read it.
        try:
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            if not os.path.exists(self._stem + suffix):
                os.close(os.open(self._stem + suffix, os.O_CREAT | os.O_WRONLY, 0o600))
        except OSError as error:
            raise self._unusable(error) from None
        self._open.append(sqlite3.connect(self._stem + suffix, timeout=timeout_s))
        return self._open[-1]

    def _unusable(self, error: Exception) -> Conflict:
        return Conflict(
            f"The undo history at {self._stem}.sqlite cannot be used: {error}. "
            "Delete it if it is damaged, or set SCENEWRIGHT_STATE_DIR to a writable folder."
        )
