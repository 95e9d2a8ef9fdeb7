"""Turn a request to stop into a callback on the event loop, so that cleanup runs."""

import asyncio
import signal
import sys
from collections.abc import Callable


def on_stop(callback: Callable[[], object]) -> None:
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(callback))
    else:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                loop.add_signal_handler(number, callback)
