import asyncio
import threading

import pytest

from scenewright.adapters.config import load_config
from scenewright.adapters.ffmpeg import store
from scenewright.domain.errors import MediaFailure


async def test_a_cancellation_does_not_hide_a_failed_move(monkeypatch, tmp_path):
    go_on = threading.Event()

    def fail(_moves):
        go_on.wait(5)
        raise MediaFailure("the disk is full")

    monkeypatch.setattr(store, "_move_all", fail)
    config = load_config(None, {"OBS_MCP_CONFIG": str(tmp_path / "none.toml")})
    publishing = asyncio.create_task(store.LocalStore(config).publish([]))
    await asyncio.sleep(0)
    publishing.cancel()
    go_on.set()

    with pytest.raises(MediaFailure, match="disk is full"):
        await publishing
