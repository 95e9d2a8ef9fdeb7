"""OBS has races of its own that now and then crash it, whoever its client is.

A test under which OBS crashed gets one more try, on a restarted OBS, and the summary lists it. A
crash that scenewright brings about each time fails both tries. No other failure is tried again.
"""

import signal
import warnings

import pytest

from tests.integration.servers import RUNNING, crash_of, naming_a_crash, start

# A shell's background job ignores SIGINT, and so would every process that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    for sandbox in RUNNING:
        if crash := crash_of(sandbox):
            warnings.warn(f"OBS is restarted after {crash}", stacklevel=1)
            start(sandbox)
    with naming_a_crash(RUNNING):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    with naming_a_crash(RUNNING):
        return (yield)
