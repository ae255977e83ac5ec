"""A driver's coverage: which of its blocks were seen, with a breakpoint on each of the others."""

import contextlib
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from clfuzz.coverage.blocks import INT3, Elf, find_blocks
from clfuzz.coverage.saved import ModuleCoverage, absorb, add_coverage, read_coverage, same_blocks
from clfuzz.coverage.tracer import HitLog, Mapping, code_mappings, status_field

_INDEX_BITS = 32  # a key is the module's ordinal, then the block's index


@dataclass(frozen=True, eq=False)
class _Module:
    ordinal: int
    offsets: NDArray[np.int64]
    coverage: ModuleCoverage
    again: NDArray[np.bool_]  # seen, and armed all the same


class Breakpoints:
    """Coverage of one driver across successive workers. A dead worker makes no method raise."""

    def __init__(self, driver: Path, log: HitLog) -> None:
        # Why the present worker cannot be armed, in words for a user.
        self.problem: str | None = None
        self._driver = driver
        self._log = log
        self._drained = log.count
        self._modules: list[_Module] = []
        self._loaded: list[ModuleCoverage] = []
        self._worker: _Worker | None = None
        self._scanned: set[Mapping] = set()
        self._armed: dict[Mapping, _Module] = {}

    def attach(self, pid: int) -> None:
        """Turn to a new, seized worker. The old one's last hits count as seen, but are not reported."""
        self.close()
        self.problem = None
        if not status_field(pid, "TracerPid"):  # the first breakpoint would kill it
            self.problem = "the worker is not being traced" if status_field(pid, "Pid") else None
            return
        try:
            self._worker = _Worker(pid)
        except OSError as error:
            if isinstance(error, PermissionError) and status_field(pid, "VmSize"):
                self.problem = f"cannot open the worker's memory ({error.strerror})"
            return
        mappings = self._worker.mappings()
        if not any(_is_driver(Path(mapping.path), self._driver) for mapping in mappings):
            # What is there before the driver is not its own, unless it is a preloaded OpenCL library.
            self._scanned = {
                mapping for mapping in mappings if not _KNOWN_DRIVER.match(Path(mapping.path).name)
            }

    def close(self) -> None:
        """Let go of the worker."""
        self.drain()
        if self._worker:
            self._worker.close()
        self._worker, self._scanned, self._armed = None, set(), {}

    def arm_new_modules(self) -> None:
        """Put a breakpoint on every unseen block of the driver's modules that were loaded since last time."""
        if not self._worker:
            return
        mappings = self._worker.mappings()
        for mapping in mappings:
            if mapping not in self._scanned:
                with contextlib.suppress(OSError):  # the file is gone, or the worker
                    self._arm(self._worker, mapping)
        self._scanned = set(mappings)

    def report_again(self, keys: Sequence[int]) -> None:
        """Report these blocks once more, in this worker or a later one."""
        for module, index in map(self._block, keys):
            module.again[index] = True
        self.rearm(keys)

    def drain(self) -> dict[int, int]:
        """The keys of the blocks hit since the last drain, in order, each with the position of its first hit.

        They are now seen.
        """
        count = self._log.count
        if count == self._drained:
            return {}
        addresses, positions = np.array(self._log.between(self._drained, count), np.uint64).astype(np.int64).T
        self._drained = count
        keys = np.full(len(addresses), -1, np.int64)
        for mapping, module in reversed(self._armed.items()):  # a newer one may lie where an older did
            hits = np.flatnonzero((keys < 0) & (addresses >= mapping.start) & (addresses < mapping.end))
            offsets = addresses[hits] - mapping.start + mapping.offset
            indices = np.searchsorted(module.offsets, offsets).clip(max=len(module.offsets) - 1)
            exact = module.offsets[indices] == offsets
            hits, indices = hits[exact], indices[exact]
            keys[hits] = module.ordinal << _INDEX_BITS | indices
            module.coverage.seen[indices], module.again[indices] = True, False
        first: dict[int, int] = {}
        for key, position in zip(keys[keys >= 0].tolist(), positions[keys >= 0].tolist(), strict=True):
            first.setdefault(key, position)
        return first

    def rearm(self, keys: Iterable[int]) -> None:
        """Put these breakpoints back, in the present worker only."""
        blocks = [self._block(key) for key in keys]
        if not self._worker or not blocks:
            return
        for mapping in self._armed.keys() & self._worker.mappings():
            for module, index in blocks:
                address = int(module.offsets[index]) - mapping.offset + mapping.start
                if module is self._armed[mapping] and mapping.start <= address < mapping.end:
                    with contextlib.suppress(OSError):
                        self._worker.write(address, bytes([INT3]))

    def name(self, key: int) -> str:
        """A name for the block that means the same in every process, for one build."""
        module, index = self._block(key)
        return f"{module.coverage.digest}:{index}"

    def key_named(self, name: str) -> int | None:
        """None unless `name` is that of a block in a module met so far."""
        digest, _, index = name.partition(":")
        for module in self._modules:
            if module.coverage.digest == digest and index.isdecimal() and int(index) < module.coverage.total:
                return module.ordinal << _INDEX_BITS | int(index)
        return None

    def place(self, key: int) -> tuple[Path, NDArray[np.int64], int]:
        """A block's file, the offsets of all blocks in that, and its index among them."""
        module, index = self._block(key)
        return module.coverage.path, module.offsets, index

    def modules(self) -> dict[int, ModuleCoverage]:
        """Those met so far, each by the key of its first block."""
        return {module.ordinal << _INDEX_BITS: module.coverage for module in self._modules}

    def is_seen(self, key: int) -> bool:
        module, index = self._block(key)
        return bool(module.coverage.seen[index])

    def counts(self) -> dict[str, tuple[int, int]]:
        """Blocks hit and blocks in all, by the file name of each module met so far."""
        return {
            module.coverage.name: (module.coverage.hit, module.coverage.total) for module in self._modules
        }

    def save(self, folder: Path) -> None:
        """Add what was seen to the coverage in `folder`."""
        add_coverage([module.coverage for module in self._modules], folder)

    def load(self, folder: Path, warn: Callable[[str], None] = lambda message: None) -> None:
        """Count the coverage in `folder` as seen, also for modules that are met later."""
        for saved in read_coverage(folder, warn):
            known = [*self._loaded, *(module.coverage for module in self._modules)]
            for coverage in known:
                absorb(coverage, saved)
            if not any(same_blocks(coverage, saved) for coverage in known):
                self._loaded.append(saved)

    def catch_up(self, folder: Path) -> None:
        """Like `load`, for what others have reached since. It stays armed, as they may have kept no program."""
        before = [module.coverage.seen.copy() for module in self._modules]
        self.load(folder)
        for module, seen in zip(self._modules, before, strict=True):
            module.again[module.coverage.seen & ~seen] = True

    def settle(self, names: Iterable[str]) -> None:
        """Later workers need not report these blocks."""
        for key in map(self.key_named, names):
            if key is not None:
                module, index = self._block(key)
                module.coverage.seen[index], module.again[index] = True, False

    def _block(self, key: int) -> tuple[_Module, int]:
        ordinal, index = divmod(key, 1 << _INDEX_BITS)
        return self._modules[ordinal], index

    def _arm(self, worker: "_Worker", mapping: Mapping) -> None:
        path = Path(mapping.path)
        if not belongs_to_driver(path, self._driver) or not (module := self._module(path)):
            return
        self._armed.pop(mapping, None)
        self._armed[mapping] = module
        try:
            worker.plant(mapping, module.offsets[~module.coverage.seen | module.again])
        except OSError as error:
            if mapping in worker.mappings():
                self.problem = f"cannot write breakpoints into {path.name} ({error.strerror})"

    def _module(self, path: Path) -> _Module | None:
        blocks = find_blocks(path)
        if not len(blocks.offsets):
            return None
        for module in self._modules:
            if module.coverage.digest == blocks.digest:
                return module
        coverage = ModuleCoverage(path.name, path, blocks.digest, np.zeros(len(blocks.offsets), np.bool_))
        for saved in self._loaded:
            absorb(coverage, saved)
        offsets = blocks.offsets.astype(np.int64)
        self._modules.append(_Module(len(self._modules), offsets, coverage, np.zeros_like(coverage.seen)))
        return self._modules[-1]


class _Worker:
    """A worker's memory. The open files stay with that process even if its id is used again."""

    _GAP = 2 * 4096  # breakpoints this far apart have a page between them that need not be copied

    def __init__(self, pid: int) -> None:
        with contextlib.ExitStack() as stack:
            self._maps = stack.enter_context(open(f"/proc/{pid}/maps", "rb", buffering=0))
            self._memory = stack.enter_context(open(f"/proc/{pid}/mem", "r+b", buffering=0))
            self.close = stack.pop_all().close

    def mappings(self) -> list[Mapping]:
        try:
            self._maps.seek(0)
            return code_mappings(self._maps.readall())
        except OSError:
            return []

    def write(self, address: int, content: bytes) -> None:
        os.pwrite(self._memory.fileno(), content, address)

    def plant(self, mapping: Mapping, offsets: NDArray[np.int64]) -> None:
        """Write breakpoints in bulk. Running threads are safe: every other byte keeps its value."""
        offsets = offsets[
            (offsets >= mapping.offset) & (offsets < mapping.offset + mapping.end - mapping.start)
        ]
        if not len(offsets):
            return
        with open(mapping.path, "rb") as file:
            for run in np.split(offsets, np.flatnonzero(np.diff(offsets) >= self._GAP) + 1):
                first, size = int(run[0]), int(run[-1] - run[0]) + 1
                address = first - mapping.offset + mapping.start
                code = os.pread(file.fileno(), size, first)
                # The tracer restores from the file, so leave alone code that was patched or unloaded.
                if len(code) == size and os.pread(self._memory.fileno(), size, address) == code:
                    armed = np.frombuffer(code, np.uint8).copy()
                    armed[run - first] = INT3
                    self.write(address, armed.tobytes())


_KNOWN_DRIVER = re.compile(r"libpocl|liboclgrind|lib(Rusticl|Mesa)OpenCL|libintelocl|libnvidia-opencl|pipe_")
# We list what is not a driver's, so that a vendor we have never seen gets coverage.
_GENERAL_PURPOSE = re.compile(
    r"""
    ld[-.] | .*\.(cpython|abi3|pypy) | .*(llvm|clang|spirv) | lib(
        # C, C++ and compiler runtimes, allocators, sanitizers, the ICD loader
        c | m | mvec | dl | rt | pthread | util | resolv | nsl | anl | nss_\w+ | c_malloc_debug | stdc\+\+
        | c\+\+(abi)? | gcc_s | unwind | atomic | [gi]?omp | gfortran | quadmath | imf | intlc | irng | irc
        | (ocl_)?svml\w* | tbb\w* | tcm\w* | hwloc | numa | jemalloc | mimalloc | (hw)?[almt]san | ubsan
        | OpenCL
        # vendors' compilers
        | nvidia-(nvvm|ptxjitcompiler|gpucomp|compiler) | nvrtc | nvvm | nvJitLink | igc | igdfcl | iga
        | amd_comgr | lld\w* | z3
        # Python and what it loads
        | python | ffi | \w*blas\w* | lapack | mkl\w* | sqlite | ssl | crypto? | uuid | mpdec | readline
        | edit | tinfow? | ncursesw?
        # formats
        | z | zstd | lzma | lz4 | bz2 | brotli\w+ | xml | expat | icu\w+ | iconv | charset | elf | dw | pcre
        | (turbo)?jpeg | png | protobuf
        # display and system
        | X\w+ | xcb | xshmfence | wayland | drm\w* | gbm | E?GLX? | GLdispatch | glapi | vulkan | udev
        | pciaccess | sensors | systemd | dbus | cap | selinux | gcrypt | gpg | bsd | md
    )\d*[-.]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ENTRY_POINTS = (b"clIcdGetPlatformIDsKHR", b"clGetExtensionFunctionAddress")


def belongs_to_driver(path: Path, driver: Path) -> bool:
    """Whether a file that a worker has mapped is the driver's own code."""
    if path.name.endswith(" (deleted)"):
        return False
    if _is_driver(path, driver) or _KNOWN_DRIVER.match(path.name):
        return True
    if _GENERAL_PURPOSE.match(path.name) or ".so" not in path.name:
        return False
    if path.name.startswith("lib"):
        return path.parent.parent.name != path.stem  # PoCL caches KERNEL/SIZE/KERNEL.so
    # Compiled kernels and plug-ins have names like this, but so may the driver behind a wrapper.
    elf = Elf(path)
    return any(elf.name(function) in _ENTRY_POINTS for function in range(len(elf.functions)))


def _is_driver(path: Path, driver: Path) -> bool:
    if len(driver.parts) == 1 and f"{path.name}.".startswith(f"{driver.name}."):
        return True  # a name for the dynamic loader to look up, often without the full version
    return str(path) == os.path.realpath(driver)
