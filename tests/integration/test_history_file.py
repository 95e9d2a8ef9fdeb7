import subprocess
import sys
from contextlib import closing

from scenewright.adapters.journal import SqliteJournal

WRITER = """
import asyncio, sys
from scenewright.adapters.journal import SqliteJournal
from scenewright.domain.scenes.changes import Change
from scenewright.domain.scenes.model import Source

async def main():
    journal = SqliteJournal(sys.argv[1], "obs", 5)
    async with journal.exclusive():
        for _ in range(1000):
            journal.push("Show", "", "", "", [Change(None, Source("", "x" * 500_000, "scene"))])
            print(flush=True)

asyncio.run(main())
"""


async def test_a_process_killed_while_writing_leaves_the_history_whole_and_unlocked(tmp_path):
    for steps in (1, 4, 9):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, tmp_path], stdout=subprocess.PIPE
        ) as writer:
            for _ in range(steps):
                writer.stdout.readline()
            writer.kill()

        with closing(SqliteJournal(str(tmp_path), "obs", 1)) as journal:
            async with journal.exclusive():
                assert len(journal.headings("Show")) >= steps
                assert len(journal.latest("Show").changes[0].after.name) == 500_000
