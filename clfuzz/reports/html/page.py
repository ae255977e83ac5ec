"""report.html: a campaign on one page, which needs neither a network nor scripts."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import jinja2
from markupsafe import Markup

from clfuzz.findings.record import now
from clfuzz.reports import explain
from clfuzz.reports.backtrace import backtrace_rows
from clfuzz.reports.html import exhibits
from clfuzz.reports.html.charts import Series, chart, duration
from clfuzz.reports.html.coverage import Module
from clfuzz.reports.html.exhibits import Exhibit


@dataclass(frozen=True, kw_only=True)
class Campaign:
    targets: Sequence[str]
    running: bool
    elapsed_s: float
    programs: int
    inconclusive: int
    operations: int
    corpus: int
    blocks_hit: int
    blocks_total: int
    seconds: Mapping[str, float]
    operation_counts: Mapping[str, int]
    blocks: Series
    rates: Series  # programs a second


@dataclass(frozen=True)
class Page:
    campaign: Campaign | None  # a folder that was only merged into has none
    exhibits: Sequence[Exhibit]
    modules: Sequence[Module]
    awaiting_triage: int
    problems: Sequence[str]


def _as_text(value: object) -> object:
    """Every value passes through here, so that no template can forget to."""
    return explain.printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _percent(part: float, whole: float) -> str:
    return f"{part / whole if whole else 0:.1%}"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("clfuzz.reports"),
        autoescape=True,
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number="{:,.0f}".format, percent=_percent, duration=duration)
    environment.globals.update(
        explain=explain, chart=chart, is_web_link=exhibits.is_web_link, backtrace_rows=backtrace_rows
    )
    return environment


def render(page: Page) -> str:
    style = _environment().get_template("style.html.j2").render()
    findings = [exhibit.finding for exhibit in page.exhibits]
    template = _environment().get_template("page.html.j2")
    return template.render(
        page=page,
        campaign=page.campaign,
        findings=findings,
        drivers=exhibits.driver_columns(findings),
        style=Markup(style),
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
        written=now(),
    )
