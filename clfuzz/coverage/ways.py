"""Reading a library's machine code: where a branch can go, and whether a valid program has any business there."""

from typing import BinaryIO

from iced_x86 import Decoder, FlowControl, Instruction, Mnemonic, OpKind, Register

from clfuzz.coverage.symbols import Symbols

_MOST_JUMPS, _LONGEST_RUN = 4, 512  # bytes
_STRAIGHT = (FlowControl.NEXT, FlowControl.CALL, FlowControl.INDIRECT_CALL)
_ERROR_CODES = range(-72, -1)  # OpenCL's, but for -1, which stands for much else
_CONSTANTS = (OpKind.IMMEDIATE32, OpKind.IMMEDIATE32TO64)


def _run_from(code: BinaryIO, start: int) -> list[Instruction]:
    """Through jumps and calls, up to the first conditional branch or the function's end."""
    run: list[Instruction] = []
    for _ in range(_MOST_JUMPS):
        code.seek(start)
        for last in Decoder(64, code.read(_LONGEST_RUN), ip=start):
            run.append(last)
            if last.flow_control not in _STRAIGHT:
                break
        if not run or run[-1].flow_control != FlowControl.UNCONDITIONAL_BRANCH:
            break
        start = run[-1].near_branch_target
    return run


def _ways_after(run: list[Instruction]) -> tuple[int, ...]:
    is_a_branch = run and run[-1].flow_control == FlowControl.CONDITIONAL_BRANCH
    guards_the_stack = any(each.segment_prefix == Register.FS for each in run[-3:])
    return (run[-1].next_ip, run[-1].near_branch_target) if is_a_branch and not guards_the_stack else ()


def ways_on(code: BinaryIO, start: int) -> tuple[int, ...]:
    """Where the first conditional branch from `start` on can go; nowhere if the function ends before one."""
    return _ways_after(_run_from(code, start))


def _sets_an_error(each: Instruction) -> bool:
    is_constant = each.mnemonic == Mnemonic.MOV and each.op1_kind in _CONSTANTS
    return is_constant and (each.immediate(1) & 0xFFFFFFFF) - (1 << 32) in _ERROR_CODES


def _complains(run: list[Instruction], symbols: Symbols) -> bool:
    addresses = (each.ip_rel_memory_address for each in run if each.is_ip_rel_memory_operand)
    return any(map(_sets_an_error, run)) or any(map(symbols.is_text, addresses))


def is_a_complaint(code: BinaryIO, symbols: Symbols, start: int) -> bool:
    """Does it begin with an error code or a message, perhaps after asking whether the log is on?"""
    run = _run_from(code, start)
    is_brief = all(each.flow_control == FlowControl.NEXT for each in run[:-1])
    asks_a_global = is_brief and any(each.is_ip_rel_memory_operand for each in run)
    further = (_run_from(code, way) for way in _ways_after(run)) if asks_a_global else ()
    return any(_complains(each, symbols) for each in (run, *further))
