"""python -m benchmarks.families : does a default campaign find a fault behind each of the later operations?

The faults are planted together. Each says when it fires, and a finding counts for the one whose absence makes it pass.
"""

import argparse
import re
import tempfile
import time
from pathlib import Path

from benchmarks.bank import waiting
from clfuzz.targets import discovery
from tests import planted

# By the driver underneath, which has what they need and no bug of its own in the way.
FAULTS = {
    "pocl-7.1": (
        "usm-allocation", "usm-write", "usm-read", "usm-copy", "usm-fill", "usm-touch", "usm-migrate", "usm-indirect",
        "address-declare", "command-buffer", "finalize", "specialization", "overlap", "partition", "earlier-context",
    ),
    "intel": ("two-devices",),
}  # fmt: skip


def measure(base: str, faults: list[str], seed: int, limit: float) -> None:
    real, missing, began = discovery.resolve(None, base), set(faults), time.time()
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        library = planted.build(out)

        def target(chosen: set[str]) -> list[object]:
            variables = dict(real.needs) | planted.environment(real.library, ",".join(sorted(chosen)), seed)
            return ["--icd", library, *(f"--env={key}={value}" for key, value in variables.items())]

        def is_the_last(finding: waiting.Finding) -> bool:
            said = "".join(
                path.read_text() for path in out.glob(f"crashes/{finding.record['id']}/stderr.txt")
            )
            for fault in missing.intersection(re.findall(r"planted: (\S+) fires", said)):
                if finding.passes_on(*target(set(faults) - {fault})):
                    missing.remove(fault)
                    print(f"  {fault}: {finding.saved - began:.0f} s  {finding}", flush=True)
                    break
            return not missing

        waiting.wait_for(is_the_last, out, limit, *target(set(faults)), "--seed", seed)
    print(f"{base}: {len(faults) - len(missing)} of {len(faults)} found", *sorted(missing))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.families", description=__doc__)
    parser.add_argument("faults", nargs="*", metavar="FAULT", help="by default, all")
    parser.add_argument("--limit", type=float, default=600, help="seconds for each campaign")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for base, faults in FAULTS.items():
        if chosen := [fault for fault in faults if fault in (args.faults or faults)]:
            measure(base, chosen, args.seed, args.limit)


if __name__ == "__main__":
    main()
