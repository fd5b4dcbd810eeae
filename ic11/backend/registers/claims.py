"""What an `asm` means for the rest of the program."""

import re

from ic11.backend.machine.code import RA, REGISTER_NAMED, SP, Register
from ic11.ir.nodes import Assembly, Program
from ic11_emulator.game.tables import INSTRUCTIONS


def registers_claimed_by_asm(program: Program) -> set[Register]:
    """A register that an `asm` names is the author's throughout the program."""
    by_name = dict(REGISTER_NAMED)
    by_name |= {"r16": SP, "r17": RA} | {mnemonic: SP for mnemonic, each in INSTRUCTIONS.items() if each.reads_sp}
    claimed = set()
    for instruction in program.instructions():
        if isinstance(instruction.detail, Assembly):
            words = re.findall(r"\w+", " ".join((*instruction.detail.lines, *instruction.detail.clobbers)))
            names = (re.sub(r"^d?r+(?=\d)", "r", word) for word in words)
            claimed |= {by_name[name] for name in names if name in by_name}
    return claimed
