import os

import pytest

from clfuzz.api.data import POISON, seeded
from clfuzz.api.limits import MIB
from clfuzz.api.steps import Allocate
from clfuzz.worker.memory import SPACE, HostMemory


def can_be_read(address):
    ends = os.pipe()
    try:
        return os.write(ends[1], SPACE[address : address + 1]) == 1
    except OSError:
        return False
    finally:
        for end in ends:
            os.close(end)


@pytest.mark.parametrize("sizes", [(MIB, 3 * MIB + 1, MIB // 2), (3 * MIB, 5 * MIB, MIB)])
def test_a_large_block_faults_past_its_edge_and_once_freed_whatever_had_its_pages_before(sizes):
    memory = HostMemory()
    for size in sizes:
        address = memory.allocate(Allocate("a", size, 7, edge=True), size)
        assert SPACE[address : address + size] == seeded(7, size).data
        assert not can_be_read(address + size)
        memory.free("a")
        assert not can_be_read(address) and not can_be_read(address + size - 1)


def test_pages_that_are_used_again_show_nothing_of_the_block_before():
    memory = HostMemory()
    first = memory.allocate(Allocate("a", MIB, 7), MIB)
    memory.free("a")
    second = memory.allocate(Allocate("b", MIB), MIB)
    assert second == first and set(SPACE[second : second + MIB]) == {POISON}
