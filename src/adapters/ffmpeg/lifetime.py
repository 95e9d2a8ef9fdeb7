"""Ties child processes and scratch folders to this process, even if it is killed outright.

POSIX: a small shell waits on a pipe from this process, and acts when the pipe closes.
Windows: a job object, whose members the system kills when its handle closes.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol

_NICENESS = 15
"""An encode gives way to OBS, which may be on air on the same machine. A probe does not, as
playback waits for it."""


class Family(Protocol):
    """A process and all that it starts."""

    @property
    def spawn_options(self) -> dict[str, Any]: ...
    def adopt(self, pid: int) -> None: ...
    def kill(self) -> None: ...


class JobObject:
    _KILL_ON_CLOSE = 0x2000
    _EXTENDED_LIMITS = 9
    _SET_QUOTA_AND_TERMINATE = 0x0101
    _NO_WINDOW, _BELOW_NORMAL_PRIORITY = 0x0800_0000, 0x4000

    def __init__(self, kernel: Any, gives_way: bool) -> None:
        import ctypes

        self._kernel = kernel
        self._pointer = ctypes.c_void_p
        priority = self._BELOW_NORMAL_PRIORITY if gives_way else 0
        self.spawn_options = {"creationflags": self._NO_WINDOW | priority}
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p
        self._job = self._pointer(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, as 32-bit words. The fifth is LimitFlags.
        limits = (ctypes.c_uint32 * (36 if ctypes.sizeof(ctypes.c_void_p) == 8 else 28))()
        limits[4] = self._KILL_ON_CLOSE
        size = ctypes.sizeof(limits)
        if not kernel.SetInformationJobObject(self._job, self._EXTENDED_LIMITS, limits, size):
            raise OSError(0, "Windows did not grant a job object")

    def adopt(self, pid: int) -> None:
        # It may have ended already, and then there is nothing to hold.
        if handle := self._kernel.OpenProcess(self._SET_QUOTA_AND_TERMINATE, False, pid):
            self._kernel.AssignProcessToJobObject(self._job, self._pointer(handle))
            self._kernel.CloseHandle(self._pointer(handle))

    def kill(self) -> None:
        self._kernel.CloseHandle(self._job)


if sys.platform == "win32":

    def new_family(*, gives_way: bool) -> Family:
        import ctypes

        return JobObject(ctypes.WinDLL("kernel32"), gives_way)

    @contextmanager
    def removed_if_killed(folder: str) -> Iterator[None]:
        yield

else:

    def _watcher(script: str, *args: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            ["/bin/sh", "-c", f"read _; {script}", "sh", *args],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )

    class ProcessGroup:
        """The watcher leads the group, so it is on guard before the child exists."""

        def __init__(self, gives_way: bool) -> None:
            self._niceness = _NICENESS if gives_way else 0
            self._leader = _watcher("kill -s KILL 0")
            self.spawn_options = {"process_group": self._leader.pid}

        def adopt(self, pid: int) -> None:
            with suppress(OSError):
                ours = os.getpriority(os.PRIO_PROCESS, 0)
                os.setpriority(os.PRIO_PROCESS, pid, ours + self._niceness)

        def kill(self) -> None:
            with self._leader, suppress(ProcessLookupError, PermissionError):
                os.killpg(self._leader.pid, signal.SIGKILL)

    def new_family(*, gives_way: bool) -> Family:
        return ProcessGroup(gives_way)

    @contextmanager
    def removed_if_killed(folder: str) -> Iterator[None]:
        # The second try is for a file that ffmpeg made just before it was killed too.
        with _watcher('rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }', folder) as watcher:
            try:
                yield
            finally:
                watcher.kill()
