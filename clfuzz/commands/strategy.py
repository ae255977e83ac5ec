"""The generator as a Hypothesis strategy."""

import time
from collections.abc import Callable, Sequence

from hypothesis import strategies as st
from msgspec import structs

from clfuzz.api.limits import MIB, Limits
from clfuzz.campaign.settings import choose_families
from clfuzz.choices import Choices
from clfuzz.generate.builder import Builder
from clfuzz.ops import DRAWS, FLAGGED, usable_families
from clfuzz.program.names import tidy
from clfuzz.program.text import Program
from clfuzz.search.lanes import QUICK_FAMILIES
from clfuzz.search.rules import Rules, skipped_kinds
from clfuzz.search.steering import Steering

_MEMORY = 16 * MIB
_DRAWN = frozenset(each.family for each in DRAWS)
_ODDS_OF_ENDING = 12


class _Example(Program, frozen=True):
    def __repr__(self) -> str:
        """As Hypothesis prints it, it can be pasted into a test."""
        source = str(self)
        quoted = repr(source) if "\\" in source or '"""' in source else f'"""\n{source}"""'
        return f"clfuzz.parse_program({quoted})"


class _DrawnChoices(Choices):
    def __init__(self, draw: Callable[[st.SearchStrategy[int]], int]) -> None:
        self._draw = draw

    def below(self, bound: int) -> int:
        return self._draw(st.integers(0, bound - 1))


def programs(
    limits: Limits, only: Sequence[str], skip: Sequence[str], most: int
) -> st.SearchStrategy[Program]:
    """Raises ValueError."""
    if undrawn := (set(only) - _DRAWN):
        raise ValueError(f"only= takes families, and {min(undrawn)!r} is none of {', '.join(sorted(_DRAWN))}")
    families, skipped = choose_families(list(only), list(skip), set(only) & FLAGGED)
    families &= usable_families(limits) & (_DRAWN if only else QUICK_FAMILIES)
    if not families:
        raise ValueError(f"the device cannot run any of {', '.join(only)}")
    rules = Rules(skipped_kinds(families, skipped), Steering(time.monotonic))
    # What takes the compiler a second for each program comes only if it is asked for.
    rules.draws = tuple(each for each in rules.draws if only or not (each.compiles_anew or each.kind.builds))
    small = structs.replace(limits, max_memory=min(limits.max_memory, _MEMORY))

    @st.composite
    def program(draw: st.DrawFn) -> Program:
        builder = Builder(small, _DrawnChoices(draw), families, rules)

        @st.composite
        def step(draw: st.DrawFn) -> bool:
            """A strategy of its own, so that Hypothesis can drop all of one step's choices together."""
            if goes_on := bool(draw(st.integers(0, _ODDS_OF_ENDING - 1))):
                builder.draw()
            return goes_on

        one_step = step()
        for _ in range(most):
            if not draw(one_step):
                break
        return _Example(tuple(tidy(builder.close().ops)))

    return program().filter(lambda drawn: drawn.ops)
