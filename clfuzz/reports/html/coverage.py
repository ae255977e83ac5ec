"""A driver's functions, arranged so that thousands of them stay readable."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

_LARGEST = 20
_API_CALL = re.compile(r"(PO)?cl[A-Z]\w+")  # PoCL puts PO before the names of the API


class Function(NamedTuple):
    name: str
    hit: int
    total: int


class SourceFile(NamedTuple):
    name: str
    hit: int
    total: int
    unreached: str  # as ranges of lines


@dataclass(frozen=True)
class Module:
    target: str
    name: str
    build: str
    hit: int
    total: int
    functions: Sequence[Function]  # by name; none without symbols
    files: Sequence[SourceFile] = ()  # none without debug information

    @property
    def never(self) -> list[Function]:
        return [function for function in self.functions if not function.hit]

    @property
    def calls_never_made(self) -> list[str]:
        """By size alone, a compiler that is linked in would hide these."""
        calls = [function for function in self.functions if _API_CALL.fullmatch(function.name)]
        made = {call.name.removeprefix("PO") for call in calls if call.hit}
        return sorted({call.name.removeprefix("PO") for call in calls} - made)

    @property
    def partly(self) -> list[Function]:
        return [function for function in self.functions if 0 < function.hit < function.total]

    @property
    def fully(self) -> list[Function]:
        return [function for function in self.functions if function.hit == function.total]

    @property
    def unnamed_blocks(self) -> int:
        return self.total - sum(function.total for function in self.functions)

    @staticmethod
    def most_missed(functions: Sequence[Function]) -> list[Function]:
        return sorted(functions, key=lambda function: function.hit - function.total)[:_LARGEST]
