"""What a trace is judged with, and how the judging ends."""

from collections.abc import Callable

from msgspec import Struct

from clfuzz.api.limits import Limits
from clfuzz.judge.hearing import Hearing
from clfuzz.judge.references import Panel
from clfuzz.judge.verdict import Verdict
from clfuzz.record.log import Site
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.targets.probes import ProbedTarget


class Court(Struct):
    options: Options
    limits: Limits
    panel: Panel
    accused: tuple[Runner, ProbedTarget] | None  # None where the driver is not at hand
    has_run_it: bool  # the trace is of that driver
    progress: Callable[[str], None]


class Conclusion(Exception):
    """After a verdict against the driver, the `hearing` has the evidence."""

    def __init__(self, verdict: Verdict, site: Site | None, hearing: Hearing | None = None) -> None:
        self.verdict, self.site, self.hearing = verdict, site, hearing


class Guilt(Exception):
    """The application breaks a rule."""

    def __init__(self, site: Site, problem: str, rule: str, others: dict[str, Site] | None = None) -> None:
        super().__init__(problem)
        self.site, self.rule, self.others = site, rule, others or {}  # other calls, by what they did

    @property
    def is_in_kernel(self) -> bool:
        return self.rule.startswith(("C99", "OpenCL C", "Memory Ordering"))
