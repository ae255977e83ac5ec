"""Building the driver wrapper for some faults, and reading when they were set off."""

import array
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from benchmarks.bank.faults import Fault
from clfuzz.targets import discovery

_HERE = Path(__file__).parent
_PLANTED = _HERE.parents[1] / "tests/planted"  # its icd.c patches the real driver's dispatch table
_FLAGS = ("-O1", "-g", "-Wall", "-Werror=implicit", "-shared", "-fPIC", "-fvisibility=hidden")


@dataclass(frozen=True)
class Hits:
    """The file in which every process that loads the wrapper notes when a fault is first set off."""

    path: Path

    def times(self) -> dict[int, float]:
        """By the number of each fault that was set off, as `time.time` counts."""
        slots = array.array("Q", self.path.read_bytes())
        return {number: nanoseconds / 1e9 for number, nanoseconds in enumerate(slots) if nanoseconds}


@dataclass(frozen=True)
class Wrapper:
    library: Path
    limit: int  # above every fault's number

    def new_hits(self, path: Path) -> Hits:
        path.write_bytes(bytes(8 * self.limit))
        return Hits(path.absolute())

    def variables(self, over: str, hits: Hits, *, effects: bool) -> dict[str, str]:
        """With the driver `over` underneath."""
        real = discovery.resolve(None, over)
        return dict((*real.needs, *real.env)) | {
            "PLANTED_DRIVER": real.library,
            "BANK_HITS": str(hits.path),
            "BANK_EFFECTS": "on" if effects else "off",
        }

    def target(self, over: str, hits: Hits, *, effects: bool) -> list[str]:
        """What chooses it on clfuzz's command line."""
        variables = self.variables(over, hits, effects=effects)
        return ["--icd", str(self.library), *(f"--env={key}={value}" for key, value in variables.items())]


def build(faults: Sequence[Fault], folder: Path) -> Wrapper:
    folder.mkdir(parents=True, exist_ok=True)
    wrapper = Wrapper(folder.absolute() / "libbank.so", max(fault.number for fault in faults) + 1)
    template = jinja2.Template(
        (_HERE / "faults.c.j2").read_text(), trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    generated = folder / "faults.c"
    generated.write_text(template.render(faults=faults, limit=wrapper.limit))
    sources = [generated, _PLANTED / "icd.c", *sorted(_HERE.glob("runtime/*.c"))]
    includes = [f"-I{_HERE / 'runtime'}", f"-I{_PLANTED}"]
    subprocess.run(["cc", *_FLAGS, *includes, "-o", wrapper.library, *sources, "-ldl"], check=True)
    return wrapper
