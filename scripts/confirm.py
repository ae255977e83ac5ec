"""Enter findings in crashes/confirmed/, or write the files of those there afresh."""

import re
import shutil
import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from clfuzz.commands.own_failure import is_own_failure
from clfuzz.commands.reproduce import home_target, minimize_finding, options_for, runs_needed
from clfuzz.commands.run import needs_user_events
from clfuzz.findings import faces
from clfuzz.findings.record import Finding, KnownAs
from clfuzz.findings.signature import signature, site
from clfuzz.findings.store import Store, read_finding
from clfuzz.findings.titles import title
from clfuzz.program.realign import realign
from clfuzz.program.simulate import simulate
from clfuzz.reports.markdown import markdown_report
from clfuzz.repro.command import shell_command
from clfuzz.runner.crowding import busy_cores
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options, Target
from clfuzz.targets import probes
from clfuzz.targets.probes import ProbedTarget
from clfuzz.triage import polish
from clfuzz.triage.work import see_through

ROOT = Path(__file__).parent.parent
FILES = ("finding.json", "original.clp", "program.clp", "report.md", "repro.c", "stderr.txt")


class NotConfirmed(Exception):
    pass


def run_again(store: Store, finding: Finding, target: Target) -> None:
    """Its program stays, and gets today's frames, title and reproducer."""
    ops, options = store.program(finding).ops, options_for(finding, Options())
    with Runner(target, options) as runner:
        probed = ProbedTarget(target, options, probes.profile(runner, user_events=needs_user_events(ops)))
        case = simulate(realign(ops, probed.limits.base_align), probed.limits)
        for is_busy in sorted([False, True] * runs_needed(finding)):
            runner.restart(empty_cache=True)
            with busy_cores() if is_busy else nullcontext():
                failure = runner.run(case).failure
            if failure and failure.kind == finding.kind and is_own_failure(ops, finding.failure, failure):
                break
        else:
            raise NotConfirmed(f"it does not fail on {target.label}")
    with store.editing(finding.id) as current:
        current.failure = failure
        current.title = title(case, failure, promise=finding.promise, overtaker=finding.overtaker)
        faces.note_aliases(current.home, [signature(ops, failure)], [site(failure)])
    see_through(polish.verify_reproducer(store, probed, current))
    if current.elsewhere is None:
        see_through(polish.compare_drivers(store, target, options, [current]))


def confirm(source: Path, scratch: Path, minimize: float, note: str, link: str, same_as: str) -> Finding:
    """It is worked on in `scratch`, so that one which cannot be confirmed changes nothing."""
    store = Store(scratch)
    folder = shutil.copytree(source, store.root / source.name)
    before = read_finding(folder)
    target = home_target(before)
    if not minimize:
        run_again(store, before, target)
    elif not minimize_finding(store, before, target, Options(), minimize):
        raise NotConfirmed(f"it does not fail on {target.label}")
    with store.editing(before.id) as finding:
        if not (finding.native and finding.native.failed):
            raise NotConfirmed("its repro.c does not fail")
        finding.faces = []  # nobody has read those against the specification
        finding.known_as = before.known_as if source.parent.name == "confirmed" else None
        if same_as:
            first = read_finding(ROOT / "crashes/confirmed" / same_as)
            finding.known_as = KnownAs(first.id, first.home.link)
        finding.suspect = False  # the reading has cleared the model
        finding.notes = [note] if note else before.notes
        finding.home.link = link or finding.home.link
        command = re.sub(
            r'=("\$HOME")?/\S*/', "=PATH/TO/", shell_command(target, heap_check=finding.heap_check)
        )
        store.write(finding, {"report.md": markdown_report(finding, store.program(finding).ops, command)})
    home = ROOT / "crashes/confirmed" / finding.id
    home.mkdir(exist_ok=True)
    for name in FILES:
        shutil.copyfile(folder / name, home / name)
    return finding


def main(
    ids: list[str],
    out: Annotated[Path, typer.Option(help="The folder of the campaign that has them.")] = ROOT,
    minimize: Annotated[float, typer.Option(help="Seconds for which to go on minimizing each.")] = 0,
    note: Annotated[str, typer.Option(help="A sentence for the report, without its full stop.")] = "",
    link: Annotated[str, typer.Option(help="The bug's report or fix upstream.")] = "",
    same_as: Annotated[str, typer.Option(help="The confirmed bug of which this is another form.")] = "",
) -> None:
    confirmed = 0
    for wanted in ids:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                finding = confirm(Store(out).locate(wanted), Path(scratch), minimize, note, link, same_as)
            except NotConfirmed as reason:
                typer.echo(f"{wanted} is left as it was: {reason}", err=True)
            else:
                typer.echo(f"{finding.id}: {finding.title}")
                confirmed += 1
    raise typer.Exit(confirmed < len(ids))


if __name__ == "__main__":
    typer.run(main)
