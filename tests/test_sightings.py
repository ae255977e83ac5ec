"""Grouping, on minimized programs of real campaigns.

Each line of tests/sightings has a program, its failure and what triage measured of it. `bug` is model-labelled, from
the programs and their backtraces. The lines are in the order in which they were found.
"""

import json
from itertools import combinations
from pathlib import Path
from random import Random

import msgspec
import pytest

from clfuzz.findings.failure import Failure
from clfuzz.findings.grouping import OwnCode, same_bug, unmeasured
from clfuzz.findings.specimen import Specimen
from clfuzz.program import text

FILES = sorted((Path(__file__).parent / "sightings").glob("*.jsonl"))
every_driver = pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)


def load(path):
    """Each bug's name with a specimen, and what gives a specimen's own code."""
    labelled, blocks = [], {}
    for row in map(json.loads, path.read_text().splitlines()):
        ops = text.parse(row["program"]).ops
        labelled.append((row["bug"], Specimen(ops, msgspec.convert(row["failure"], Failure), row["promise"])))
        blocks[ops] = OwnCode(frozenset(row["own_blocks"]), row["way"])
    return labelled, lambda specimen: blocks[specimen.ops]


def findings_of(labelled, measure):
    findings = []
    for bug, specimen in labelled:
        if not any(same_bug(known, specimen, measure) for _, known in findings):
            findings.append((bug, specimen))
    return [bug for bug, _ in findings]


@every_driver
def test_two_bugs_never_share_a_finding_with_the_driver_s_blocks_or_without(path):
    labelled, measure = load(path)
    joined = [
        (bug, other_bug)
        for (bug, one), (other_bug, other) in combinations(labelled, 2)
        for blocks in (measure, unmeasured)
        if bug != other_bug and (same_bug(one, other, blocks) or same_bug(other, one, blocks))
    ]
    assert joined == []


@every_driver
def test_a_bug_has_hardly_more_than_one_finding_in_whatever_order_it_is_seen(path):
    labelled, measure = load(path)
    for seed in range(5):
        found = findings_of(labelled, measure)
        assert len(found) <= 1.15 * len(set(found)), [bug for bug in found if found.count(bug) > 1]
        Random(seed).shuffle(labelled)
