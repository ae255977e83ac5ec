"""make bench: each figure beside its baseline, as the median of several seeds."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import Struct

from benchmarks import campaigns, kernels, planted, recording, release, speed
from clfuzz.campaign.child_process import memory_in_use

Pair = tuple[float, float]
_CONFORMANCE_SHARE = 35.8  # percent of PoCL 3.1's main library that the Khronos memory suites reach
# What PoCL 3.1 gets wrong. Kernels stay, since they are slow to compile whether it gets them right or not.
_BUGGY = "copy_rect,fill_image,copy_image,image_to_buffer,image_from_buffer,on_destroy,query,rebuild,migrate"
_MEMORY_ALLOWED = 3 * 1024  # MiB: the default --max-memory, and 1 GiB for the job


def _blocks(device: str) -> speed.Measure:
    def measure(out: Path, seed: int, seconds: float) -> Pair:
        args = (seconds, "--device", device, "--jobs", 1, "--seed", seed, "--coverage")
        guided, blind = campaigns.together(
            *(partial(campaigns.fuzz, out / mode, *args, mode) for mode in ("driver", "off"))
        )
        return guided["blocks_hit"], blind["blocks_hit"]

    return measure


def _share(out: Path, seed: int, seconds: float) -> Pair:
    status = campaigns.fuzz(
        out, seconds, "--device", "pocl-3.1", "--jobs", 1, "--invalid-calls", "--seed", seed
    )
    main = next(blocks for name, blocks in status["modules"].items() if name.startswith("libpocl.so"))
    return 100 * main["blocks_hit"] / main["blocks_total"], _CONFORMANCE_SHARE


def _six_steps(out: Path, seed: int, seconds: float) -> Pair:
    """Blind search is given up once it has taken ten times as long, so its figure may be a lower bound."""
    only = ("--only", "buffers,rect,maps", "--skip", "copy_rect")
    guided, _ = planted.time_to_find("six-steps", seed, seconds, only)
    return guided, planted.time_to_find("six-steps", seed, 10.5 * guided, (*only, "--coverage", "off"))[0]


def _planted(out: Path, seed: int, seconds: float) -> Pair:
    return statistics.median(planted.measure(fault, seed, seconds) for fault in planted.FAULTS), 30


def _steering(out: Path, seed: int, seconds: float) -> Pair:
    args = (seconds, "--device", "pocl-3.1", "--jobs", 1, "--seed", seed)
    steered, skipping = campaigns.together(
        partial(campaigns.fuzz, out / "all", *args),
        partial(campaigns.fuzz, out / "rest", *args, "--skip", _BUGGY),
    )
    return steered["programs"] / seconds, skipping["programs"] / seconds


def _memory(out: Path, seed: int, seconds: float) -> Pair:
    campaign, peak = campaigns.start(out, "--jobs", 1, "--seed", seed, "--time", f"{seconds}s"), 0
    while campaign.poll() is None:
        peak = max(peak, memory_in_use(campaign.pid))
        time.sleep(0.1)
    return peak / 2**20, _MEMORY_ALLOWED


class Figure(Struct):
    what: str
    measure: speed.Measure
    seconds: float
    reached: Callable[[float], bool]  # given the ratio of the figure to its baseline


FIGURES = {
    "pocl-rate": Figure(
        "PoCL 7.1 operations/s, against release 1", release.rate_on("pocl-7.1"), 300, lambda r: r >= 3
    ),
    "intel-rate": Figure(
        "Intel operations/s, against release 1", release.rate_on("intel"), 300, lambda r: r >= 3
    ),
    "fragments": Figure("fragments/processor s, against CLSmith", kernels.fragments, 600, lambda r: r >= 10),
    "operations": Figure("operations/s, against bare pyopencl", speed.operations, 10, lambda r: r >= 0.3),
    "programs": Figure("programs/s, against a process each", speed.programs, 10, lambda r: r >= 100),
    "tracing": Figure("operations/s, against --coverage model", speed.coverage_cost, 10, lambda r: r >= 0.9),
    "large": Figure(
        "checked MiB/s, against bare write and read", speed.large_buffers, 20, lambda r: r >= 0.3
    ),
    "pocl-blocks": Figure("PoCL 3.1 blocks, against blind", _blocks("pocl-3.1"), 300, lambda r: r > 1),
    "intel-blocks": Figure("Intel blocks, against blind", _blocks("intel"), 300, lambda r: r > 1),
    "share": Figure("% of libpocl, against the Khronos suites", _share, 600, lambda r: r > 1),
    "six-steps": Figure("seconds to a six-step fault, against blind", _six_steps, 300, lambda r: r <= 0.1),
    "planted": Figure("median seconds to a planted fault, against the aim", _planted, 180, lambda r: r < 1),
    "steering": Figure("programs/s, against skipping what is buggy", _steering, 600, lambda r: r >= 0.7),
    "recording": Figure("seconds recorded, against the plain run", recording.cost, 0, lambda r: r <= 1.3),
    "trace": Figure(
        "seconds for 100,000 calls, against the aim", recording.long_trace(0, 120), 0, lambda r: r <= 1
    ),
    "trace-memory": Figure(
        "peak MiB for them, against the aim", recording.long_trace(1, 2048), 0, lambda r: r <= 1
    ),
    "trace-growth": Figure(
        "seconds for 1,000,000 calls, against 100,000", recording.growth, 0, lambda r: r <= 11
    ),
    "memory": Figure("peak MiB, against the allowance", _memory, 120, lambda r: r <= 1),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("figures", nargs="*", metavar="FIGURE", help=f"any of: {', '.join(FIGURES)}")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--at-once", action="store_true", help="run a figure's seeds at the same time")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the campaigns' folders there")
    args = parser.parse_args()
    if unknown := set(args.figures) - set(FIGURES):
        parser.error(f"no such figure: {', '.join(unknown)}")
    print(f"{'':14}{'figure':>10}{'baseline':>10}{'ratio':>9}")
    for name in args.figures or FIGURES:
        figure = FIGURES[name]
        with tempfile.TemporaryDirectory() as folder:
            outs = {seed: (args.keep or Path(folder)) / f"{name}-{seed}" for seed in range(1, args.seeds + 1)}
            runs = [partial(figure.measure, out, seed, figure.seconds) for seed, out in outs.items()]
            pairs = campaigns.together(*runs) if args.at_once else [run() for run in runs]
        ours, theirs = (statistics.median(side) for side in zip(*pairs, strict=True))
        verdict = "reached" if figure.reached(ours / theirs) else "short"
        print(f"{name:14}{ours:10.1f}{theirs:10.1f}{ours / theirs:9.2f}  {verdict:9}{figure.what}")
        print(
            f"{'':14}by seed: {'; '.join(f'{first:.1f} / {second:.1f}' for first, second in pairs)}",
            flush=True,
        )


main()
