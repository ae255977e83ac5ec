"""Commands about campaigns and their folders."""

from collections import Counter
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from msgspec import structs

from clfuzz.campaign.session import Result
from clfuzz.campaign.settings import Folder, Settings, choose_families
from clfuzz.campaign.status import Status, read_status
from clfuzz.campaign.supervisor import run_campaign
from clfuzz.cli import CANNOT_GO_ON, NO_VERDICT, screen, signals
from clfuzz.cli import options as o
from clfuzz.cli.options import Exit, say
from clfuzz.cli.recording import seeds_from
from clfuzz.commands.focus import checked
from clfuzz.commands.merge import merge_folders
from clfuzz.commands.prune import prune_corpus
from clfuzz.commands.reproduce import home_target
from clfuzz.coverage.goals import Aim
from clfuzz.coverage.patches import read_patch
from clfuzz.findings.store import Store, read_finding
from clfuzz.ops import FAMILIES
from clfuzz.runner.target import Target
from clfuzz.search.source import Counts
from clfuzz.targets import discovery

_FAMILY_HELP = f"Families, with commas: {', '.join(FAMILIES)}."


class CoverageChoice(StrEnum):
    driver = "driver"
    model = "model"
    off = "off"


def _flag(name: str, text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(name, help=text)
    return option


def fuzz(
    icd: o.Icd = None,
    device: o.Devices = None,
    env: o.Env = None,
    max_memory: o.MaxMemory = o.MEMORY,
    timeout: o.Timeout = o.TIMEOUT,
    heap_check: o.HeapCheck = False,
    time: Annotated[str | None, typer.Option("--time", metavar="TIME", help="Such as 90s or 8h.")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, max=1024, help="For each device.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, max=2**62)] = None,
    no_seeds: Annotated[bool, _flag("--no-seeds", "Leave out the programs of corpus/seeds/.")] = False,
    coverage: Annotated[CoverageChoice, typer.Option(help="What guides the search.")] = CoverageChoice.driver,
    only: Annotated[list[str] | None, typer.Option(metavar="FAMILIES", help=_FAMILY_HELP)] = None,
    skip: Annotated[
        list[str] | None, typer.Option(metavar="FAMILIES", help="Families or operations.")
    ] = None,
    around: Annotated[
        str | None, typer.Option(metavar="ID", help="Search near a finding, steering off.")
    ] = None,
    focus: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Aim at a function or a source file. It may repeat."),
    ] = None,
    focus_diff: Annotated[
        Path | None, typer.Option(metavar="PATCH", help="Aim at what a patch changes.")
    ] = None,
    trace: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Also search near what this trace does.")
    ] = None,
    stop_after: Annotated[int | None, typer.Option(min=1, help="End after so many new findings.")] = None,
    fail_on_new: Annotated[bool, _flag("--fail-on-new", "Exit 1 on a new finding or a regression.")] = False,
    invalid_calls: Annotated[bool, _flag("--invalid-calls", "Also make calls that break one rule.")] = False,
    memory_pressure: Annotated[bool, _flag("--memory-pressure", "Also create more than fits.")] = False,
    one_device: Annotated[bool, _flag("--one-device", "Never put a second device in the context.")] = False,
    journal: Annotated[bool, _flag("--journal", "Put each program on disk before it runs.")] = False,
    cautious: o.Cautious = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    out: o.Out = o.HERE,
) -> None:
    """Search a driver for faults. A campaign in the same folder is resumed."""
    requested = {
        name for name, wanted in (("invalid", invalid_calls), ("pressure", memory_pressure)) if wanted
    }
    try:
        families, skipped = choose_families(o.words_in(only), o.words_in(skip), requested)
    except ValueError as error:
        raise Exit(2, str(error)) from None
    variables, options = o.settings_in(env), o.limits(max_memory, timeout, heap_check)
    aim = Aim(tuple(dict.fromkeys(focus or ())), tuple(read_patch(focus_diff) if focus_diff else ()))
    if (focus or focus_diff) and coverage != CoverageChoice.driver:
        raise Exit(2, "--focus and --focus-diff need --coverage driver")
    settings = Settings(
        out=str(out.absolute()),
        targets=(),
        options=options,
        seconds=o.duration(time) if time is not None else None,
        jobs=jobs,
        seed=seed,
        use_seeds=not no_seeds,
        coverage=coverage.value,
        families=families,
        skipped=skipped,
        around=Store(out).locate(around).name if around else None,
        focus=aim,
        near=tuple(program for folder in trace or () for program in seeds_from(folder)),
        stop_after=stop_after,
        fail_on_new=fail_on_new,
        journal=journal,
        cautious=cautious,
    )
    for name in (settings.out, icd or "", *(env or ())):
        name.encode()  # they are passed on as JSON, so one that is not UTF-8 is refused before anything starts
    result = None
    with suppress(signals.Interrupted), screen.display() as display, signals.interruptible():
        if scheduler:
            from clfuzz.cluster.campaign import Wanted, run_on_cluster

            wanted = [Wanted(icd, name, tuple(variables), one_device) for name in _or_default(device)]
            result = run_on_cluster(scheduler, wanted, settings, display)
        else:
            targets = _targets(icd, device, variables, Store(out).locate(around) if around else None)
            targets = [structs.replace(target, alone=target.alone or one_device) for target in targets]
            aim = checked(aim, targets, options, display.say) if aim else aim
            if focus_diff and not aim:
                display.say(f"{focus_diff} leaves nothing to aim at, so this is an ordinary campaign")
            result = run_campaign(
                structs.replace(settings, targets=tuple(dict.fromkeys(targets)), focus=aim), display
            )
    result = result or Result(read_status(settings.folder) or Status(), [], [])  # stopped before it began
    _summarize(result, out)
    if result.problem:
        raise Exit(CANNOT_GO_ON, result.problem)
    raise Exit(int(fail_on_new and bool(result.new or result.regressions)))


def _or_default(names: list[str] | None) -> list[str | None]:
    return [*names] if names else [None]


def _targets(
    icd: str | None, names: list[str] | None, env: list[tuple[str, str]], around: Path | None
) -> list[Target]:
    if around and icd is None and not names:
        return [discovery.with_env(home_target(read_finding(around)), env)]
    return [discovery.resolve(icd, name, env) for name in _or_default(names)]


def _summarize(result: Result, out: Path) -> None:
    for label, value in screen.facts(result.status):
        say(f"{label:14}{value}")
    findings = {finding.id: finding for finding in Store(out).findings()}
    news = [("new", name) for name in result.new] + [("regression", name) for name in result.regressions]
    for word, name in news:
        say(f"{word:14}{name}  {findings[name].announcement if name in findings else ''}")
    if news:
        say(f"\nSee one with `clfuzz show {news[0][1]}`, and replay it with `clfuzz reproduce {news[0][1]}`.")
    if result.status.awaiting_triage or any(finding.is_unfinished for finding in findings.values()):
        say("Triage has work left, which `clfuzz triage` or the next campaign here will do.")


def _say_sources(status: Status) -> None:
    def ranked(counts: dict[str, int]) -> str:
        return ", ".join(f"{why} {count:,}" for why, count in Counter(counts).most_common() if count)

    rows = [("source", "drawn", "refused", "run", "seconds", "operations refused")]
    for name, c in status.sources.items():
        share = sum(c.operations_refused.values()) / max(c.operations_drawn, 1)
        rows.append(
            (name, f"{c.drawn:,}", f"{c.refused:,}", f"{c.run:,}", f"{c.seconds:.1f}", f"{share:.0%}")
        )
    if status.sources:
        say()
        o.say_table(rows)
    total = Counts()
    for counts in status.sources.values():
        total.add(counts)
    for what, reasons in (("programs", total.reasons), ("operations", total.operations_refused)):
        if reasons:
            say(f"{what} refused: {ranked(reasons)}")


def status(out: o.ExistingOut = o.HERE, as_json: o.Json = False) -> None:
    """How the campaign in this folder is doing, or did."""
    found = read_status(Folder(out))
    current = found or Status()
    current.findings = len(Store(out, o.warn).findings())
    if as_json:
        o.say_json(current)
        return
    if found is None:
        say(f"No campaign has run in {out.absolute()}.")
        return
    say(f"{'running' if current.running else 'stopped':14}{', '.join(current.targets)}")
    for label, value in screen.facts(current):
        say(f"{label:14}{value}")
    for name, module in current.modules.items():
        say(f"{'module':14}{name}: {module.blocks_hit:,} of {module.blocks_total:,} blocks")
    _say_sources(current)
    say("\noperations run and checked")
    cells = [
        f"{name:>17} {f'{count:,}' if count else 'never':<11}"
        for name, count in current.operation_counts.items()
    ]
    for row in range(0, len(cells), 3):
        say("".join(cells[row : row + 3]).rstrip())


def report(out: o.ExistingOut = o.HERE) -> None:
    """Write report.html, one self-contained page about the campaign in this folder."""
    from clfuzz.commands.report import write_report

    say(str(write_report(Folder(out), o.warn)))


def merge(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", exists=True, file_okay=False)],
    out: o.Out = o.HERE,
) -> None:
    """Join the findings and corpora of other folders into this one."""
    for folder in folders:
        if not (folder / "crashes").is_dir() and not (folder / "corpus").is_dir():
            raise Exit(2, f"{folder} has neither crashes/ nor corpus/, so it is no campaign's folder")
    merged = merge_folders(folders, Folder(out), o.warn)
    findings = f"{merged.findings} new findings, {merged.joined} joined to known ones"
    say(f"{findings}, {merged.programs} new programs")
    if merged.left_out:
        raise Exit(NO_VERDICT, f"{merged.left_out} findings cannot be read, and were not merged")


def prune(out: o.ExistingOut = o.HERE) -> None:
    """Keep the corpus's coverage with fewer programs."""
    if not Folder(out).target_folders():
        say(f"There is no corpus in {out.absolute()}.")
        return
    for label, before, after in prune_corpus(Folder(out), o.warn):
        say(f"{label}: {after} of {before} programs kept")
