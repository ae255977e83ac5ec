"""A driver and a device on it, and the environment that a process needs to use them."""

import hashlib
import os
from pathlib import Path

from msgspec import Struct

from clfuzz.api.limits import GIB
from clfuzz.coverage.blocks import build_id
from clfuzz.runner.heap_check import heap_checker

CACHE_VARIABLES = ("POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR", "NEO_CACHE_DIR", "TMPDIR")


class TargetError(Exception):
    """A driver or device cannot be found or used. The message says what to do."""


class Target(Struct, frozen=True):
    driver: str  # a short name that survives a rebuild
    library: str
    env: tuple[tuple[str, str], ...] = ()  # what the user asked for
    needs: tuple[tuple[str, str], ...] = ()  # what the driver needs to work at all
    device: int = 0
    alone: bool = False  # keep a second device out of the context

    @property
    def label(self) -> str:
        """Under this name sightings and marks are kept. It holds no path."""
        settings = "".join(f"+{key}={os.path.basename(value)}" for key, value in self.env)
        return f"{self.driver}{f':{self.device}' if self.device else ''}{settings}"

    @property
    def key(self) -> str:
        """Names exactly this target on this machine."""
        return hashlib.sha256(repr((self.library, self.env, self.device, self.alone)).encode()).hexdigest()[
            :12
        ]

    @property
    def build(self) -> str:
        return build_id(Path(self.library))


class Options(Struct, frozen=True):
    max_memory: int = 2 * GIB
    timeout: float = 10
    heap_check: bool = False


def driver_variables(target: Target, *, heap_check: bool) -> dict[str, str]:
    """Those that load this driver and no other, and make it work."""
    checker = heap_checker(target.library, wanted=heap_check)
    if checker is None:
        raise TargetError("--heap-check needs libasan (it comes with gcc) or glibc 2.34 or later")
    return {
        "OCL_ICD_VENDORS": target.library,
        "OCL_ICD_FILENAMES": target.library,  # the Khronos loader's word for it
        **checker,
        **dict(target.needs),
        **dict(target.env),
    }


def environment(target: Target, scratch: Path, *, heap_check: bool) -> dict[str, str]:
    """The whole of it, with a kernel cache of its own under `scratch`."""
    inherited = {
        key: value for key, value in os.environ.items() if not key.startswith(("OCL_ICD_", "OPENCL_"))
    }
    return (
        inherited
        | dict.fromkeys(CACHE_VARIABLES, str(scratch))
        | driver_variables(target, heap_check=heap_check)
    )
