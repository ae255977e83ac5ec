"""Where a report sends its reader in the specification."""

import pytest

from clfuzz.findings.failure import Failure
from clfuzz.ops import OPERATIONS
from clfuzz.program import text
from clfuzz.reports import explain


def cited(lines, **failure):
    ops = text.parse(f"clfuzz 1\n{lines}\n").ops
    return explain.rule(ops, Failure(kind="wrong-state", **failure)).partition("specification")[2]


@pytest.mark.parametrize(
    ("lines", "place"),
    [
        ("b1 = buffer size=2\nnative_copy b1 b1 target_offset=1 size=1", '"Executing Kernels"'),
        ("query device DEVICE_ADDRESS_BITS", "the entry for CL_DEVICE_ADDRESS_BITS"),
        ("q1 = queue", '"Command-Queues"'),
        ('k1 = kernel code="kernel void test(void) {}"\nq1 = queue', '"Command-Queues"'),
    ],
)
def test_the_operation_that_failed_is_cited_first(lines, place):
    assert cited(lines, operation=lines.count("\n")).startswith(f": {place}")


def test_with_no_operation_the_function_is_cited_or_nothing():
    assert cited("", operation=None, function="clFinish") == ": the entry for clFinish."
    assert cited("", operation=None) == "."


def test_every_operation_has_a_section_unless_its_call_or_parameter_is_cited():
    missing = {keyword for keyword, kind in OPERATIONS.items() if not (kind.routine or kind.section)}
    assert missing == {"invalid", "query", "short_query", "setting"}
