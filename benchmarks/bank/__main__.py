"""A bank of faults drawn from a seed. Tune on some seeds, and report on fresh ones."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.bank import counting, faults, grouping, planting, wrapper


def _list(args: argparse.Namespace, folder: Path) -> None:
    print(*faults.draw(args.seed, args.faults), sep="\n")


def _campaign(args: argparse.Namespace) -> tuple[object, ...]:
    return "--jobs", args.jobs, "--seed", args.seed if args.campaign_seed is None else args.campaign_seed


def _count(args: argparse.Namespace, folder: Path) -> None:
    bank = faults.draw(args.seed, args.faults)
    built = wrapper.build(bank, folder / "wrapper")
    for coverage in dict.fromkeys(args.coverage or ["driver"]):
        options = (*_campaign(args), "--coverage", coverage)
        result = counting.count(built, folder / coverage, args.over, args.time, *options)
        if args.missed:
            print(*(fault for fault in bank if fault.number not in result.set_off), sep="\n")
        print(f"seed {args.seed}, coverage {coverage}, {args.time:.0f} s, {result.programs} programs")
        print(*counting.table(bank, result, args.time), sep="\n", flush=True)


def _plant(args: argparse.Namespace, folder: Path) -> None:
    results = []
    for number in dict.fromkeys(args.only or range(args.faults)):
        fault = faults.draw_fault(args.seed, number)
        results.append(planting.plant(fault, folder / str(number), args.over, args.limit, *_campaign(args)))
        print(results[-1], flush=True)
    print(*planting.summary(results, args.limit), sep="\n")


def _group(args: argparse.Namespace, folder: Path) -> None:
    bank, out = faults.draw(args.seed, args.faults), folder / "campaign"
    bank = grouping.searchable(wrapper.build(bank, folder / "whole"), bank, args.over, folder)
    built = wrapper.build(bank, folder / "wrapper")
    grouping.run(built, out, args.over, args.time, *_campaign(args))
    print(*grouping.summary(list(grouping.attribute(built, bank, out, args.over))), sep="\n")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def numbers(text: str) -> list[int]:
    if not all(word.isdecimal() for word in text.split(",")):
        raise ValueError(text)
    return [int(word) for word in text.split(",")]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bank", description=__doc__)
    modes = parser.add_subparsers(dest="mode", required=True)
    listing = modes.add_parser("list", help="print the faults")
    count = modes.add_parser("count", help="count the faults that one campaign sets off, with no effects")
    plant = modes.add_parser("plant", help="plant one fault at a time, and wait for its finding")
    group = modes.add_parser("group", help="plant all at once, and count the findings for each")
    for mode, run, size in (
        (listing, _list, 1000),
        (count, _count, 1000),
        (plant, _plant, 30),
        (group, _group, 30),
    ):
        mode.set_defaults(run=run, keep=None)
        mode.add_argument("--seed", type=int, required=True, help="of the faults")
        mode.add_argument("--faults", type=positive, default=size, help=f"how many (default {size})")
    for mode in (count, plant, group):
        mode.add_argument("--over", default="pocl-3.1", metavar="DEVICE", help="the driver under the wrapper")
        mode.add_argument("--campaign-seed", type=int, help="by default that of the faults")
        mode.add_argument("--jobs", type=positive, default=1)
        mode.add_argument("--keep", type=Path, metavar="DIR", help="keep the folders in DIR/MODE-SEED")
    count.add_argument("--time", type=positive, default=90, help="seconds of search")
    count.add_argument("--coverage", action="append", choices=("driver", "model", "off"), help="may repeat")
    count.add_argument("--missed", action="store_true", help="list the faults that were never set off")
    group.add_argument("--time", type=positive, default=300, help="seconds of search")
    plant.add_argument("--limit", type=positive, default=90, help="seconds for each fault")
    plant.add_argument("--only", type=numbers, metavar="N,N", help="the faults with these numbers")
    return parser


def main() -> None:
    parser = _parser()
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(args.keep or scratch, f"{args.mode}-{args.seed}")
        if folder.exists():  # a campaign would resume there, and not start afresh
            parser.error(f"{folder} exists")
        args.run(args, folder)


main()
