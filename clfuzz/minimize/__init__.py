"""Minimizing a program, given a predicate that says whether it still shows the bug.

`order.py` says what is simpler. Every candidate is a valid program.
"""

import time
from collections.abc import Callable, Generator, Sequence

from greenlet import getcurrent, greenlet
from msgspec import Struct

from clfuzz.api.limits import Limits
from clfuzz.minimize import code, kernels, numbers, operations, recipes, roles, sources
from clfuzz.minimize.search import BuildTogether, Predicate, Search
from clfuzz.ops.base import Op
from clfuzz.program.names import tidy

Pass = Callable[[Search], None]

_DROPPING = (operations.keep_one_family, operations.drop_operations, operations.unwrap_blocks)
_LOWERING = (
    operations.look_sooner,
    kernels.use_plainest_kernel,
    operations.use_one_queue,
    operations.join_arguments,
    operations.simplify_fields,
    operations.start_with_data,
    operations.drop_operations,
    recipes.shrink_recipes,
    code.drop_statements,
    code.simplify_statements,
    sources.shrink_sources,
    numbers.lower_numbers,
)
_SWAPPING = (
    operations.simplify_in_pairs,
    operations.trade_for_rounds,
    operations.run_directly,
    operations.bypass_objects,
    operations.unshare_images,
    operations.use_buffers_for_svm,
    kernels.use_plainest_image_kernel,
    operations.fill_with_markers,
    operations.swap_operations,
    operations.write_plainly,
    operations.mark_plainly,
    numbers.lower_in_step,
)


class Minimized(Struct):
    ops: list[Op]
    finished: bool = False  # no pass can make it simpler; otherwise the time ran out
    as_seen: list[Op] | None = None  # minimal, but with the kinds of operation that it started with
    size_range: tuple[int, int | None] | None = None


def _until_stuck(search: Search, passes: Sequence[Pass]) -> None:
    before = -1
    while before != search.improvements:
        before = search.improvements
        for run_pass in passes:
            run_pass(search)


def _run_passes(search: Search, result: Minimized) -> None:
    for run_pass in (*_DROPPING, code.drop_statements, operations.simplify_fields):
        run_pass(search)
    if large := numbers.scale_down(search):
        result.size_range = numbers.failing_sizes(search, large)
    search.stays_large = bool(result.size_range and result.size_range[0] >= 16 * numbers.LARGE)
    _until_stuck(search, _LOWERING)
    result.as_seen = tidy(search.ops)
    _until_stuck(search, (*_SWAPPING, *_LOWERING))
    if roles.separate_roles(search):
        _until_stuck(search, _LOWERING)
    operations.order_lines(search)
    operations.simplify_data(search)
    if result.size_range and 2 * numbers.largest_size(search.ops) < result.size_range[0]:
        result.size_range = None  # some other form of the program needs no such size
    result.finished = True


def minimizing(
    ops: Sequence[Op],
    limits: Limits,
    predicate: Predicate,
    together: BuildTogether | None = None,
    *,
    own_kernels: bool = False,
) -> Generator[Minimized, None, None]:
    """The best so far, before each candidate and at the end. The caller may pause or stop at any of them."""
    # A greenlet can pause deep inside a pass, so the passes stay plain functions.
    search = Search(tidy(ops), limits, predicate, before_candidate=getcurrent().switch)
    result, search.build_together = Minimized(search.ops), together
    search.judges_own_kernels = own_kernels
    passes = greenlet(lambda: _run_passes(search, result))
    try:
        while not passes.dead:
            passes.switch()
            result.ops = tidy(search.ops)
            yield result
    finally:
        passes.throw()


def minimize(ops: Sequence[Op], limits: Limits, predicate: Predicate, seconds: float) -> Minimized:
    deadline = time.monotonic() + seconds
    results = minimizing(ops, limits, predicate)
    return next(result for result in results if result.finished or time.monotonic() > deadline)
