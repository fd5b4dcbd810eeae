"""The one table of IR operations: what each takes, yields and may do."""

import math

from ic11.ir.enumeration import Enumeration
from ic11_emulator.game.arithmetic import OPERATIONS


class Effect(Enumeration):
    """What an operation does besides yielding a value. Every pass asks this before it moves or drops one."""

    NONE = "none"
    """A function of its operands. Bit operations also fault on operands that are out of range."""
    READ = "read"
    """Reads a device: may be merged or dropped between two effects, never repeated."""
    DRAW = "draw"
    """Takes the next of a series, such as a random number: never merged, dropped or reordered."""
    WRITE = "write"
    """Writes a device."""
    PAUSE = "pause"
    LOAD = "load"
    STORE = "store"
    CALL = "call"
    OPAQUE = "opaque"
    """May do anything, to devices and to memory whose address it can know."""
    PROBE = "probe"
    """Shows values to the emulator."""
    HINT = "hint"
    """Tells the optimiser something, and emits no code."""
    CONTROL = "control"
    """Ends a block."""


class Op(Enumeration):
    """An opcode. Where the chip has the mnemonic, the operands, their order and the result are the chip's.

    `operands` names the kind of each argument, as the game's instruction table does; a final `...` stands
    for any number of values. A `device` argument is a number that the instruction's `Port` interprets.
    """

    ADD = "add", "value value"
    SUB = "sub", "value value"
    MUL = "mul", "value value"
    DIV = "div", "value value"
    MOD = "mod", "value value"
    REM = "rem", "value value"  # C's `%` and `fmod`. The chip lacks it.
    POW = "pow", "value value"
    MIN = "min", "value value"
    MAX = "max", "value value"
    ATAN2 = "atan2", "value value"
    ABS = "abs", "value"
    SGN = "sgn", "value"
    FLOOR = "floor", "value"
    CEIL = "ceil", "value"
    TRUNC = "trunc", "value"
    ROUND = "round", "value"
    SQRT = "sqrt", "value"
    EXP = "exp", "value"
    LOG = "log", "value"
    SIN = "sin", "value"
    COS = "cos", "value"
    TAN = "tan", "value"
    ASIN = "asin", "value"
    ACOS = "acos", "value"
    ATAN = "atan", "value"
    CLAMP = "clamp", "value value value"
    LERP = "lerp", "value value value"
    SELECT = "select", "value value value"
    MOVE = "move", "value"  # A copy that the optimiser does not look through.

    SEQ = "seq", "value value"
    SNE = "sne", "value value"
    SLT = "slt", "value value"
    SLE = "sle", "value value"
    SGT = "sgt", "value value"
    SGE = "sge", "value value"
    SAP = "sap", "value value value"
    SNA = "sna", "value value value"
    SNAN = "snan", "value"
    SNANZ = "snanz", "value"

    AND = "and", "bits bits"
    OR = "or", "bits bits"
    XOR = "xor", "bits bits"
    NOR = "nor", "bits bits"
    NOT = "not", "bits"
    SLL = "sll", "bits count"
    SRA = "sra", "bits count"
    EXT = "ext", "ubits count count"
    INS = "ins", "inout ubits count count"  # The first argument is the word before the change.

    L = "l", "device logic", Effect.READ
    LS = "ls", "device int slotlogic", Effect.READ
    LR = "lr", "device reagentmode int", Effect.READ
    RMAP = "rmap", "device value", Effect.READ  # Pins and the housing only.
    GET = "get", "device int", Effect.READ  # On the housing, this is `db.memory`.
    SDSE = "sdse", "device", Effect.READ
    SDNS = "sdns", "device", Effect.READ
    CAN_LOAD = "can_load", "device logic", Effect.READ
    CAN_STORE = "can_store", "device logic", Effect.READ
    LB = "lb", "int logic batchmode", Effect.READ
    LBN = "lbn", "int int logic batchmode", Effect.READ
    LBS = "lbs", "int int slotlogic batchmode", Effect.READ
    LBNS = "lbns", "int int int slotlogic batchmode", Effect.READ
    RAND = "rand", "", Effect.DRAW

    S = "s", "device logic value", Effect.WRITE
    SS = "ss", "device int slotlogic value", Effect.WRITE
    PUT = "put", "device int value", Effect.WRITE
    CLR = "clr", "device", Effect.WRITE
    SB = "sb", "int logic value", Effect.WRITE
    SBN = "sbn", "int int logic value", Effect.WRITE
    SBS = "sbs", "int int slotlogic value", Effect.WRITE
    YIELD = "yield", "", Effect.PAUSE
    SLEEP = "sleep", "value", Effect.PAUSE

    LOAD = "load", "int", Effect.LOAD  # The cell at an address.
    STORE = "store", "int value", Effect.STORE  # An address, and its new value.
    ZERO = "zero", "int int", Effect.STORE  # An address, and a constant number of cells to clear from there.

    SEEK = "seek", "int", Effect.STORE  # Sets `sp`. This and `pop` exist only in the back end.
    POP = "pop", "", Effect.DRAW
    PICK = "pick", "int ...", Effect.READ  # The index of one of the other arguments. Only the back end has it.

    CALL = "call", "value ...", Effect.CALL  # The callee, then its arguments. Results are in `outputs`.
    ASM = "asm", "...", Effect.OPAQUE  # The detail is an `Assembly`. Results are in `outputs`.
    PRINT = "print", "...", Effect.PROBE  # The detail is a printf format with one numeric conversion an argument.
    ASSERT = "assert", "value", Effect.PROBE  # The detail is the condition's source text.
    MARK = "mark", "...", Effect.PROBE  # The detail is what `lower/marks.py` says. An address that it is given escapes.
    ASSUME = "assume", "value", Effect.HINT

    JUMP = "jump", "", Effect.CONTROL
    BRANCH = "branch", "value", Effect.CONTROL  # Takes the first edge unless the value is 0. NaN takes it too.
    RETURN = "return", "...", Effect.CONTROL  # The chip stops once its entry and all tasks have returned.

    def __init__(self, mnemonic: str, operands: str, effect: Effect = Effect.NONE) -> None:
        self.mnemonic = mnemonic
        self.operands = tuple(operands.removesuffix("...").split())
        self.is_variadic = operands.endswith("...")
        self.effect = effect
        self.is_pure = effect is Effect.NONE
        self.has_result = effect in (Effect.NONE, Effect.READ, Effect.DRAW, Effect.LOAD)
        self.is_removable = effect in (Effect.NONE, Effect.READ, Effect.LOAD)
        self.is_bitwise = "bits" in operands
        self.takes_device = operands.startswith("device")

    def evaluate(self, *operands: float) -> float:
        """A pure operation's result, by the chip's arithmetic. Raises `Fault` where the chip would."""
        if self is Op.REM:
            dividend, divisor = operands
            return math.copysign(OPERATIONS["mod"](abs(dividend), divisor), dividend)
        return OPERATIONS[self.mnemonic](*operands)


ARITHMETIC = frozenset({Op.ADD, Op.SUB, Op.MUL, Op.DIV})
"""The operations whose detail may be `INEXACT`."""

ROUNDINGS = (Op.FLOOR, Op.CEIL, Op.TRUNC, Op.ROUND)

COMMUTATIVE = frozenset({Op.ADD, Op.MUL, Op.MIN, Op.MAX, Op.SEQ, Op.SNE, Op.AND, Op.OR, Op.XOR, Op.NOR})

MIRRORED = {Op.SLT: Op.SGT, Op.SGT: Op.SLT, Op.SLE: Op.SGE, Op.SGE: Op.SLE, Op.SEQ: Op.SEQ, Op.SNE: Op.SNE}
"""The comparison that gives the same answer with its operands exchanged."""

OPPOSITE = {Op.SEQ: Op.SNE, Op.SNE: Op.SEQ, Op.SNAN: Op.SNANZ, Op.SNANZ: Op.SNAN, Op.SDSE: Op.SDNS, Op.SDNS: Op.SDSE}
"""The test that always gives the other answer."""

OPPOSITE_WITHOUT_NAN = {Op.SLT: Op.SGE, Op.SGE: Op.SLT, Op.SGT: Op.SLE, Op.SLE: Op.SGT}
"""The comparison that gives the other answer, unless an operand is NaN: then both are false."""

TESTS = frozenset({*OPPOSITE, *OPPOSITE_WITHOUT_NAN, Op.SAP, Op.SNA, Op.CAN_LOAD, Op.CAN_STORE})
"""The operations that yield 0 or 1 and have a branch form."""
