"""Commands about findings."""

import math
from enum import StrEnum
from typing import Annotated

import typer

from clfuzz.campaign.settings import Folder
from clfuzz.cli import NO_VERDICT
from clfuzz.cli import options as o
from clfuzz.cli.options import Exit, say
from clfuzz.commands.reproduce import home_target, minimize_finding
from clfuzz.commands.triage import drain, unfinished_drivers
from clfuzz.findings.record import Finding, Sighting
from clfuzz.findings.signature import headline
from clfuzz.findings.store import Store, read_finding, summary
from clfuzz.program import text
from clfuzz.reports import explain
from clfuzz.reports.backtrace import backtrace_text
from clfuzz.runner.target import Target
from clfuzz.targets import discovery


class Mark(StrEnum):
    reported = "reported"
    fixed = "fixed"
    ignored = "ignored"


def list_findings(out: o.ExistingOut = o.HERE, as_json: o.Json = False) -> None:
    """This folder's findings, oldest first, and the sightings that await triage."""
    store = Store(out, o.warn)
    findings = store.findings()
    if as_json:
        o.say_json([summary(finding) for finding in findings])
        return
    rows = [
        (f.id, f.state, ",".join(f.drivers), str(f.operations), str(summary(f)["sightings"]), f.announcement)
        for f in findings
    ]
    if findings:
        o.say_table([("ID", "STATE", "DRIVER", "OPS", "SEEN", "TITLE"), *rows])
    else:
        say(f"No findings in {out.absolute()}.")
    waiting = [
        (pending.folder.name, f"{sighting.seen_at_s:.0f} s", _headline_of(sighting))
        for pending in store.all_pending()
        for sighting in pending.all()
    ]
    if waiting:
        say("\nThese await triage, and may be known bugs; `clfuzz triage` takes them up.")
        o.say_table([("DRIVER", "SEEN AT", "WHAT"), *waiting])


def _headline_of(sighting: Sighting) -> str:
    try:
        return headline(text.parse(sighting.program).ops, sighting.failure)
    except text.ProgramError:
        return sighting.signature


def triage(
    icd: o.Icd = None,
    device: o.Device = None,
    env: o.Env = None,
    max_memory: o.MaxMemory = o.MEMORY,
    timeout: o.Timeout = o.TIMEOUT,
    heap_check: o.HeapCheck = False,
    time: Annotated[
        str | None, typer.Option("--time", metavar="TIME", help="By default, until all is done.")
    ] = None,
    cautious: o.Cautious = False,
    out: o.ExistingOut = o.HERE,
) -> None:
    """Turn the sightings that wait into findings, and finish the findings' reports."""
    if env and icd is None and device is None:
        raise Exit(2, "--env needs --icd or --device")
    store, options = Store(out), o.limits(max_memory, timeout, heap_check)
    target = None if icd is None and device is None else discovery.resolve(icd, device, o.settings_in(env))
    seconds, before = o.duration(time) if time is not None else math.inf, {f.id for f in store.findings()}
    if unfinished_drivers(store):
        drain(Folder(out), target, options, seconds, o.warn, cautious=cautious)
    findings = store.findings()
    for finding in findings:
        if finding.id not in before:
            say(f"new  {finding.id}  {finding.announcement}")
    unfinished = sum(finding.is_unfinished for finding in findings)
    say(f"{len(findings)} findings, {unfinished} of them unfinished; {store.pending_count()} sightings wait")


def show(finding_id: o.FindingId, out: o.Out = o.HERE, as_json: o.Json = False) -> None:
    """One finding: what it is, its program, and where its files are."""
    store = Store(out)
    folder = store.locate(finding_id)
    finding = read_finding(folder)
    program = store.program(finding)
    if as_json:
        o.say_json(summary(finding) | {"program": str(program), "folder": str(folder)})
        return
    expected, actual = explain.expected_and_actual(program.ops, finding.failure)
    say(f"{finding.id}\n{finding.announcement}\n\n{program}\nexpected: {expected}\nactual:   {actual}")
    if frames := backtrace_text(finding.failure, 12, "    "):
        say(frames)
    say(
        "\n"
        + " ".join(
            filter(None, (explain.rate(finding), explain.size_range(finding), explain.native(finding)))
        )
    )
    for face in finding.faces:
        say(f"It also shows as: {face.title}")
    if finding.suspect:
        say("Every other driver fails alike, so the fault is likely in clfuzz's model.")
    for label, seen in finding.drivers.items():
        link = f" ({seen.link})" if seen.link else ""
        when = f"seen {seen.count} times, last at {seen.last_seen}"
        say(f"{label}: {seen.state}{link}, {when}, build {seen.build}")
    for label, answer in (finding.elsewhere or {}).items():
        if label not in finding.drivers:
            say(f"{label}: {answer}")
    say(f"\nTo send: {folder / 'report.md'} and {folder / 'repro.c'}")


def mark(
    finding_id: o.FindingId,
    state: Mark,
    link: Annotated[str | None, typer.Option(metavar="URL", help="Where it was reported.")] = None,
    driver: Annotated[str | None, typer.Option(metavar="NAME", help="Mark it on this driver alone.")] = None,
    out: o.ExistingOut = o.HERE,
) -> None:
    """Mark a finding on the driver where it was found. A fixed one that comes back is a regression."""
    store = Store(out)
    with store.editing(store.locate(finding_id).name) as finding:
        seen = finding.drivers.get(driver or finding.driver)
        if seen is None:
            raise Exit(2, f"{finding.id} has been seen on {', '.join(finding.drivers)}, not on {driver}")
        seen.state, seen.link = state.value, link or seen.link
    say(f"{finding.id} is marked as {state.value} on {driver or finding.driver}")


def _target(finding: Finding, icd: str | None, device: str | None, env: list[str] | None) -> Target:
    variables = o.settings_in(env)
    if icd is None and device is None:
        return discovery.with_env(home_target(finding), variables)
    return discovery.resolve(icd, device, variables)


def minimize(
    finding_id: o.FindingId,
    icd: o.Icd = None,
    device: o.Device = None,
    env: o.Env = None,
    max_memory: o.MaxMemory = o.MEMORY,
    timeout: o.Timeout = o.TIMEOUT,
    heap_check: o.HeapCheck = False,
    time: Annotated[
        str, typer.Option("--time", metavar="TIME", help="Running it again goes on from there.")
    ] = "5m",
    cautious: o.Cautious = False,
    out: o.ExistingOut = o.HERE,
) -> None:
    """Go on minimizing a finding, and write its reproducer and report again."""
    store = Store(out, o.warn)
    before = read_finding(store.locate(finding_id))
    target, options = _target(before, icd, device, env), o.limits(max_memory, timeout, heap_check)
    after = minimize_finding(store, before, target, options, o.duration(time), cautious=cautious)
    if after is None:
        raise Exit(NO_VERDICT, f"{before.id} does not fail on {target.label}, so it is left as it is")
    more = "" if after.minimized else "; the time ran out, so there may be more to gain"
    say(f"{after.id}: {after.operations} operations, formerly {before.operations}{more}\n")
    say(str(store.program(after)))
