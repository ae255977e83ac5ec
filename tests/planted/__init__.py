"""An OpenCL driver with faults planted in it, to show that clfuzz finds and minimizes them.

It wraps a real driver. Load it with OCL_ICD_VENDORS=<the built library> and the variables from
`environment`. The table in settings.c lists the faults.
"""

import ctypes
import subprocess
from pathlib import Path


def build(folder: Path, *more_flags: str) -> Path:
    """Compile the driver into `folder`, with symbols, so that backtraces name the faults."""
    library = folder / "libplanted.so"
    sources = sorted(Path(__file__).parent.glob("*.c"))
    flags = ["-O1", "-g", "-Wall", "-Wextra", "-shared", "-fPIC", "-fvisibility=hidden"]
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cc", *flags, *more_flags, "-o", library, *sources, "-ldl"], check=True)
    return library


def environment(driver: str, faults: str, seed: int) -> dict[str, str]:
    """The variables that plant the comma-separated `faults` in the library `driver`."""
    return {"PLANTED_DRIVER": driver, "PLANTED_FAULT": faults, "PLANTED_SEED": str(seed)}


def trigger(library: Path, fault: str, seed: int) -> int:
    """The value that settings.c calls T. Sizes are in bytes. Also takes "offset-dimension"."""
    ask = ctypes.CDLL(str(library)).planted_trigger
    ask.argtypes = [ctypes.c_char_p, ctypes.c_uint64]
    ask.restype = ctypes.c_int64
    value: int = ask(fault.encode(), seed)
    if value < 0:
        raise ValueError(f"{fault!r} is not a fault with a trigger value")
    return value
