"""python -m clfuzz.worker LIBRARY zygote|direct FD...; runner/process.py starts it."""

import ctypes
import os
import sys


def main() -> None:
    library, mode, *descriptors = sys.argv[1:]
    # Before numpy, which may bring an older libstdc++ than the driver needs. This does not start the driver.
    try:
        for path in (library, *os.environ.get("CLFUZZ_PLUG_INS", "").splitlines()):
            ctypes.CDLL(path)
    except OSError as error:
        sys.exit(str(error))

    from clfuzz.worker import serve, zygote

    (zygote.run if mode == "zygote" else serve.serve)(*map(int, descriptors))


main()
