"""Compiling threads.c, once for each version of it."""

import hashlib
import os
import subprocess
from pathlib import Path

from clfuzz import files

_SOURCE = Path(__file__).with_name("threads.c")
TOGETHER = _SOURCE.parents[1] / "api" / "together.h"


def thread_library() -> Path | None:
    """None if it cannot be built."""
    version = hashlib.sha256(_SOURCE.read_bytes() + TOGETHER.read_bytes()).hexdigest()[:16]
    library = files.cache_folder() / f"threads-{version}-{os.uname().machine}.so"
    if not library.exists():
        try:
            with files.scratch_folder() as folder:
                command = [
                    "cc",
                    "-O2",
                    "-shared",
                    "-fPIC",
                    "-pthread",
                    str(_SOURCE),
                    "-o",
                    str(folder / "built"),
                ]
                subprocess.run(command, check=True, capture_output=True)
                files.write_atomically(library, (folder / "built").read_bytes())
        except (OSError, subprocess.CalledProcessError):
            return None
    return library
