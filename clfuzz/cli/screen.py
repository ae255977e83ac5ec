"""Showing a campaign: a live screen in a terminal, and a plain line now and then elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.console import Console, Group
from rich.live import Live
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from clfuzz.campaign.session import Display
from clfuzz.campaign.status import Status
from clfuzz.cli.options import warn
from clfuzz.findings.record import Finding
from clfuzz.reports.explain import printable
from clfuzz.search.focus import Reach

_LINE_EVERY = (10, 300)  # seconds: at first, and at most
_FINDINGS_SHOWN = 8


def clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}"


def blocks(status: Status) -> str:
    if not status.blocks_total:
        return "not counted"
    return f"{status.blocks_hit:,} of {status.blocks_total:,} ({status.blocks_hit / status.blocks_total:.1%})"


def time_shares(status: Status) -> str:
    total = sum(status.seconds.values()) or 1
    ranked = sorted(status.seconds.items(), key=lambda item: -item[1])
    return ", ".join(
        f"{activity} {seconds / total:.0%}" for activity, seconds in ranked if seconds > total / 200
    )


def _reach(reach: Reach) -> str:
    blocks = f"{reach.blocks_hit:,} of its {reach.blocks_total:,} blocks"
    if reach.reached_s is not None:
        return f"reached at {clock(reach.reached_s)}, {blocks}"
    if reach.blocks_hit:
        return f"reached only as the driver starts or in an earlier run, {blocks}"
    return f"not reached, {blocks}" if reach.blocks_total else "not reached"


def facts(status: Status) -> list[tuple[str, str]]:
    left = "" if status.time_left_s is None or not status.running else f", {clock(status.time_left_s)} left"
    last = status.last_new_block_s
    newest = "" if last is None else f", the last new one {clock(max(status.elapsed_s - last, 0))} ago"
    waiting = f", {status.awaiting_triage} sightings await triage" if status.awaiting_triage else ""
    programs = f"{status.programs:,} ({status.programs_per_s:,.0f} a second)"
    return [
        ("time", f"{clock(status.elapsed_s)}{left}"),
        ("programs", f"{programs}, {status.inconclusive:,} inconclusive"),
        ("operations", f"{status.operations:,} ({status.operations_per_s:,.0f} a second)"),
        ("driver blocks", f"{blocks(status)}{newest}"),
        *(("focus", f"{printable(goal)}: {_reach(reach)}") for goal, reach in status.focus.items()),
        ("corpus", f"{status.corpus:,} programs"),
        ("time goes to", time_shares(status)),
        ("findings", f"{status.findings}{waiting}"),
    ]


class Lines:
    def __init__(self) -> None:
        self._gap, self._next = float(_LINE_EVERY[0]), time.monotonic() + _LINE_EVERY[0]

    def update(self, status: Status, findings: list[Finding]) -> None:
        if time.monotonic() >= self._next and status.running:
            self._gap = min(self._gap * 1.25, _LINE_EVERY[1])
            self._next = time.monotonic() + self._gap
            self.say(
                f"{clock(status.elapsed_s)}  {status.programs:,} programs ({status.programs_per_s:,.0f}/s)  "
                f"blocks {blocks(status)}  {status.findings} findings, {status.awaiting_triage} in triage"
            )

    def say(self, message: str) -> None:
        with suppress(OSError):
            warn(message)


class Screen:
    def __init__(self, live: Live) -> None:
        self._live = live

    def update(self, status: Status, findings: list[Finding]) -> None:
        numbers, newest = Table.grid(padding=(0, 2)), Table.grid(padding=(0, 2), expand=True)
        numbers.add_column(style="dim", no_wrap=True)
        for label, value in facts(status):
            numbers.add_row(label, Text(value))
        newest.add_column(style="red", no_wrap=True)
        newest.add_column(no_wrap=True, ratio=1)
        for finding in findings[-_FINDINGS_SHOWN:]:
            newest.add_row(Text(finding.id), Text(printable(finding.title)))
        winding = (
            "finishing triage; Ctrl-C leaves it for the next run"
            if status.time_left_s == 0
            else "Ctrl-C stops"
        )
        title = Text(f"clfuzz on {printable(', '.join(status.targets))}", "bold")
        body = Group(numbers, "", newest) if findings else numbers
        self._live.update(Panel(body, title=title, subtitle=winding), refresh=True)

    def say(self, message: str) -> None:
        with suppress(OSError):
            self._live.console.print(Text(printable(message)))


@contextmanager
def display() -> Iterator[Display]:
    console = Console(stderr=True)
    if not sys.stderr.isatty() or console.is_dumb_terminal:
        yield Lines()
        return
    with Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
        yield Screen(live)
