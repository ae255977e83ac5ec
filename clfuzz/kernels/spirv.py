"""A kernel in SPIR-V 1.0, which adds three specialization constants of different widths to each word."""

import struct
from collections.abc import Sequence
from typing import Any

from clfuzz.api.limits import Limits
from clfuzz.kernels.base import Geometry
from clfuzz.kernels.linear import WORD, Linear, elements, whole_words

NAME = "add_constants"
SIZES, DEFAULTS = (1, 4, 8), (3, 500, 7 << 32)  # of the constants, whose ids count from 0

_OPCODES = {
    "Capability": 17, "MemoryModel": 14, "EntryPoint": 15, "Name": 5, "Decorate": 71, "TypeVoid": 19, "TypeInt": 21,
    "TypeVector": 23, "TypePointer": 32, "TypeFunction": 33, "Constant": 43, "SpecConstant": 50, "Variable": 59,
    "Function": 54, "FunctionParameter": 55, "Label": 248, "Load": 61, "Store": 62, "CompositeExtract": 81,
    "InBoundsPtrAccessChain": 70, "UConvert": 113, "IAdd": 128, "ShiftRightLogical": 194, "Return": 253,
    "FunctionEnd": 56,
}  # fmt: skip
_WORDS = {
    "Addresses": 4, "Linkage": 5, "Kernel": 6, "Int64": 11, "Int8": 39, "Physical64": 2, "OpenCL": 2, "SpecId": 1,
    "BuiltIn": 11, "GlobalInvocationId": 28, "Constant": 22, "LinkageAttributes": 41, "Import": 1, "Input": 1,
    "CrossWorkgroup": 5, "Aligned": 2,
}  # fmt: skip
# An instruction a line, with its operands in the order of the binary form.
_TEXT = f"""
Capability Addresses
Capability Linkage
Capability Kernel
Capability Int64
Capability Int8
MemoryModel Physical64 OpenCL
EntryPoint Kernel %main "{NAME}" %ids
Name %ids "__spirv_BuiltInGlobalInvocationId"
Decorate %ids BuiltIn GlobalInvocationId
Decorate %ids Constant
Decorate %ids LinkageAttributes "__spirv_BuiltInGlobalInvocationId" Import
Decorate %byte SpecId 0
Decorate %word SpecId 1
Decorate %long SpecId 2
TypeVoid %void
TypeInt %uchar 8 0
TypeInt %uint 32 0
TypeInt %ulong 64 0
TypeVector %ulong3 %ulong 3
TypePointer %to_ids Input %ulong3
TypePointer %to_uint CrossWorkgroup %uint
TypeFunction %signature %void %to_uint
Constant %ulong %half 32 0
SpecConstant %uchar %byte {DEFAULTS[0]}
SpecConstant %uint %word {DEFAULTS[1]}
SpecConstant %ulong %long {DEFAULTS[2] & 0xFFFFFFFF} {DEFAULTS[2] >> 32}
Variable %to_ids %ids Input
Function %void %main 0 %signature
FunctionParameter %to_uint %a
Label %entry
Load %ulong3 %id3 %ids Aligned 32
CompositeExtract %ulong %id %id3 0
InBoundsPtrAccessChain %to_uint %at %a %id
Load %uint %old %at Aligned 4
ShiftRightLogical %ulong %high %long %half
IAdd %ulong %halves %high %long
UConvert %uint %of_long %halves
UConvert %uint %of_byte %byte
IAdd %uint %first %old %of_byte
IAdd %uint %second %first %word
IAdd %uint %new %second %of_long
Store %at %new Aligned 4
Return
FunctionEnd
"""


def _assemble(text: str) -> bytes:
    ids: dict[str, int] = {}

    def encode(operand: str) -> bytes:
        if operand.startswith('"'):
            return operand[1:-1].encode() + bytes(4 - (len(operand) - 2) % 4)
        if operand.startswith("%"):
            return struct.pack("<I", ids.setdefault(operand, len(ids) + 1))
        return struct.pack("<I", _WORDS.get(operand) or int(operand))

    body = b""
    for opcode, *operands in map(str.split, text.strip().splitlines()):
        encoded = b"".join(map(encode, operands))
        body += struct.pack("<2H", _OPCODES[opcode], len(encoded) // 4 + 1) + encoded
    return struct.pack("<5I", 0x07230203, 0x10000, 0, len(ids) + 1, 0) + body


MODULE = _assemble(_TEXT)


class AddConstants(Linear):
    name = NAME
    params = (elements("a", 4, writes=True),)
    takes_uneven_groups = False

    def __init__(self, constants: Sequence[int]) -> None:
        byte, word, long = constants
        self.source, self._sum = "", (byte + word + long + (long >> 32)) & 0xFFFFFFFF

    def lacks(self, limits: Limits) -> str | None:
        is_able = limits.has_spirv and limits.version >= 22 and limits.has_int64 and limits.address_bits == 64
        return None if is_able else "SPIR-V 1.0 with 64-bit addresses, and OpenCL 2.2"

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        (a,) = args
        a.data.view(WORD)[:] += self._sum
        a.known[:] = whole_words(a.known)
