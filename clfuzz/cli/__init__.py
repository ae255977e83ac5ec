"""The command line: arguments and display. docs/commands.md describes it."""

import gc
import io
import os
import sys
import traceback
from contextlib import nullcontext

from clfuzz.cli import signals

CANNOT_GO_ON, NO_VERDICT = 4, 125


def main() -> None:
    """Exit code 1 means that the driver is at fault, so nothing else may end with it."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signals.hold()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a driver's text need not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    fuzzing = sys.argv[1:2] == ["fuzz"]  # it chooses its own moment to be interrupted, as it owes a summary
    trouble = CANNOT_GO_ON if fuzzing else NO_VERDICT
    try:
        gc.disable()  # imports leave no garbage, and looking for it would take a fifth of a short command's time
        from clfuzz.cli.app import run

        gc.freeze()
        gc.enable()
        with nullcontext() if fuzzing else signals.interruptible():
            code = run(trouble)
            sys.stdout.flush()
    except signals.Interrupted as interruption:
        code = 128 + interruption.number
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        code = 141
    except Exception:
        traceback.print_exc()
        print("clfuzz: this is an error in clfuzz itself, and says nothing about the driver", file=sys.stderr)
        code = trouble
    sys.exit(code)
