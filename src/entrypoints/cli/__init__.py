"""The `scenewright` command."""

import gc
import os
import sys


def main() -> None:
    # Collecting during the imports, and tearing them down at exit, is a quarter of a short run.
    gc.disable()
    from scenewright.entrypoints.cli.dispatch import dispatch

    try:
        code = dispatch(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # As in `scenewright scene list | head -1`.
        code = 0
    except KeyboardInterrupt:
        code = 130
    sys.stderr.flush()
    os._exit(code)
