"""What replaying a finding showed."""

from typing import Any, Literal

from msgspec import Struct

from clfuzz.findings.failure import Failure
from clfuzz.findings.record import Finding


class Replay(Struct, kw_only=True):
    id: str
    title: str
    result: Literal["pass", "driver-fault", "no-verdict"] = "no-verdict"
    message: str = ""
    damaged: bool = False  # its files cannot be read
    runs: int = 0
    reproduced: int = 0
    failed_otherwise: int = 0  # runs that showed another fault
    timed_out: bool = False
    former_runs: int = 0
    formerly_reproduced: int = 0
    when_busy: str = ""  # what the program did while every core was kept busy
    original: str = ""  # what the program did as it was first seen
    failure: Failure | None = None
    driver: str = ""
    library: str = ""
    build: str = ""
    device: str = ""
    seconds: float = 0

    @classmethod
    def of(cls, finding: Finding, **fields: Any) -> "Replay":
        fields |= {"former_runs": finding.runs, "formerly_reproduced": finding.reproduced}
        return cls(id=finding.id, title=finding.title, **fields)
