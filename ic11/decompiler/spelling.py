"""Writes one expression as C."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeGuard

from ic11.decompiler.domains import Domain, Domains
from ic11.decompiler.figures import spell_constant
from ic11.decompiler.negations import plainest
from ic11.decompiler.routines import Connective, Operator, Routine, Stepping, Term, Tree
from ic11.ir.nodes import ZERO, Constant, Port, Setting, Storage
from ic11.ir.operations import ROUNDINGS, Op
from ic11.ir.selectors import name_of
from ic11_emulator.game.limits import PIN_COUNT
from ic11_emulator.game.properties import is_whole
from ic11_emulator.game.tables import member_names

SEAM = "\n"
"""A space at which a long line may be broken."""

_CHOICE, _EITHER, _BOTH, _BITS, _COMPARISON, _SUM, _PRODUCT, _UNARY, _PRIMARY = range(9)
_BINARY: Mapping[Operator, tuple[str, int]] = {
    Connective.EITHER: ("||", _EITHER),
    Connective.BOTH: ("&&", _BOTH),
    **{op: (sign, _BITS) for op, sign in {Op.AND: "&", Op.OR: "|", Op.XOR: "^", Op.SLL: "<<", Op.SRA: ">>"}.items()},
    **{op: (sign, _COMPARISON) for op, sign in {Op.SEQ: "==", Op.SNE: "!=", Op.SLT: "<", Op.SLE: "<="}.items()},
    **{op: (sign, _COMPARISON) for op, sign in {Op.SGT: ">", Op.SGE: ">="}.items()},
    **{op: (sign, _SUM) for op, sign in {Op.ADD: "+", Op.SUB: "-"}.items()},
    **{op: (sign, _PRODUCT) for op, sign in {Op.MUL: "*", Op.DIV: "/"}.items()},
}
_FUNCTIONS = {Op.SAP: "approx", Op.SNAN: "isnan", Op.EXT: "bits", Op.INS: "with_bits", Op.SDSE: "connected"}
_FUNCTIONS |= {Op.CLR: "clear", Op.LR: "load_reagent", Op.RMAP: "reagent_item"}
_FUNCTIONS |= {Op.L: "load", Op.LS: "load_slot", Op.LB: "load_batch", Op.LBN: "load_named"}
_FUNCTIONS |= {Op.S: "store", Op.SS: "store_slot", Op.SB: "store_batch", Op.SBN: "store_named"}
_BATCHES = {Op.LB: 1, Op.LBS: 1, Op.SB: 1, Op.SBS: 1, Op.LBN: 2, Op.LBNS: 2, Op.SBN: 2}
"""With how many operands each says which devices it means."""
_STORES = (Op.S, Op.SS, Op.SB, Op.SBN, Op.SBS, Op.PUT)
_WITH_A_POINT = (Op.L, Op.LS, Op.GET, *_STORES, *_BATCHES)
_KEEP_INTEGERS = (Op.ABS, Op.MIN, Op.MAX, Op.CLAMP)


class Inexpressible(Exception):
    """C has no form for this line, which counts from 0."""

    def __init__(self, line: int) -> None:
        super().__init__()
        self.line = line


class Phrase(NamedTuple):
    text: str
    binding: int = _PRIMARY
    is_int: bool = False
    """Its type in C is an integer type."""

    def at_least(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


class Speller:
    """`name` gives those of variables, defines and routines, and `devices` has those of pins and of `db`."""

    def __init__(
        self,
        domains: Domains,
        name: Callable[[Storage | Setting | Routine], str],
        devices: Mapping[str, str],
        bank: str,
    ) -> None:
        self.domains, self.name, self.devices, self.bank = domains, name, devices, bank

    def text(self, tree: Tree) -> str:
        return self.phrase(tree).text

    def phrase(self, tree: Tree) -> Phrase:
        tree = plainest(tree, self.domains)
        if isinstance(tree, Term):
            return self._term(tree)
        is_int = self.domains.of(tree) < Domain.NUM
        if isinstance(tree, Storage | Setting):
            return Phrase(self.name(tree), _PRIMARY, is_int)
        assert isinstance(tree, Constant)
        return Phrase(spell_constant(tree.value), _UNARY if tree.value < 0 else _PRIMARY, is_int)

    def assignment(self, target: Tree, value: Tree) -> str:
        name = self.text(target)
        if isinstance(target, Storage) and isinstance(value, Constant) and self.domains.of(target) is Domain.BOOL:
            return f"{name} = {'false' if value is ZERO else 'true'}"
        text = self.text(value)
        if isinstance(value, Term) and value.op in (Op.ADD, Op.SUB, Op.MUL, Op.DIV) and value.args[0] is target:
            sign = _BINARY[value.op][0]
            if text.startswith(f"{name} {sign} "):
                step = self.text(value.args[1]) if sign in "+-" else text.removeprefix(f"{name} {sign} ")
                return f"{name}{sign}{sign}" if sign in "+-" and step == "1" else f"{name} {sign}= {step}"
        return f"{name} = {text}"

    def _term(self, term: Term) -> Phrase:
        op, args = term.op, term.args
        if op is Connective.NOT:
            return Phrase(f"!{self.phrase(args[0]).at_least(_UNARY)}", _UNARY, True)
        if isinstance(op, Stepping):
            variable = self.phrase(args[0])
            text = f"{variable.text}++" if op is Stepping.THEN_UP else f"--{variable.text}"
            return Phrase(text, _UNARY, variable.is_int)
        if op in _BINARY:
            return self._binary(term)
        assert isinstance(op, Op)
        if isinstance(term.detail, Routine):
            is_int = self.domains.of(term) < Domain.NUM
            return Phrase(f"{self.name(term.detail)}({', '.join(map(self.text, args))})", _PRIMARY, is_int)
        if op is Op.SELECT:
            test, *choices = map(self.phrase, args)
            text = f"{test.at_least(_EITHER)} ? {choices[0].at_least(_EITHER)} : {choices[1].text}"
            return Phrase(text, _CHOICE, all(each.is_int for each in choices))
        if op is Op.NOT:
            return Phrase(f"~{self._integer(args[0]).at_least(_UNARY)}", _UNARY, True)
        if op is Op.LOAD:
            return Phrase(f"{self.bank}[{self._integer(args[0]).text}]")
        if op in ROUNDINGS and self.domains.of(args[0]) < Domain.NUM:
            return self.phrase(args[0])
        return (op in _WITH_A_POINT and self._with_a_point(op, term)) or self._call(op, term)

    def _binary(self, term: Term) -> Phrase:
        (sign, binding), op = _BINARY[term.op], term.op
        left, right = map(self._integer if binding == _BITS else self.phrase, term.args)
        if binding == _COMPARISON:
            right = self._beside(term.args[1], _property_read(term.args[0]))
        if op is Op.SUB and term.args[0] is ZERO:
            return Phrase(f"-{right.at_least(_PRIMARY)}", _UNARY, right.is_int)
        needs_num = op is Op.DIV or (op is Op.MUL and self.domains.of(term) is Domain.NUM)
        if needs_num and left.is_int and right.is_int:
            if right.text.isdigit() or left.text.isdigit():
                left, right = (Phrase(f"{each.text}.0") if each.text.isdigit() else each for each in (left, right))
            else:
                left = Phrase(f"(num){left.at_least(_UNARY)}", _UNARY)
        is_int = binding < _SUM or (left.is_int and right.is_int)
        clear = {_BITS: _UNARY, _EITHER: _COMPARISON, _BOTH: _COMPARISON}.get(binding, binding + 1)
        sign += SEAM if binding in (_EITHER, _BOTH) else " "
        chains = left.binding == binding and binding not in (_BITS, _COMPARISON)
        return Phrase(f"{left.text if chains else left.at_least(clear)} {sign}{right.at_least(clear)}", binding, is_int)

    def _integer(self, tree: Tree) -> Phrase:
        """Cut off as the chip does. Where that rounds, the tree says so."""
        tree = tree.args[0] if isinstance(tree, Term) and tree.op is Op.TRUNC else tree
        if isinstance(tree, Constant) and math.isfinite(tree.value):
            return Phrase(spell_constant(math.trunc(tree.value)), _UNARY, True)
        phrase = self.phrase(tree)
        read = tree.args[0] if isinstance(tree, Term) and tree.op is Op.ROUND else tree
        if phrase.is_int or (isinstance(read, Term) and read.op is Op.L and is_whole(_property_read(read) or "")):
            return phrase._replace(is_int=True)
        return Phrase(f"(int){phrase.at_least(_UNARY)}", _UNARY, True)

    def _beside(self, tree: Tree, name: str | None) -> Phrase:
        """A number that is written to a property, or compared with it."""
        colour = member_names("Color").get(int(tree.value)) if _is_whole(tree) and name == "Color" else None
        return Phrase(f"Color.{colour}", _PRIMARY, True) if colour else self.phrase(tree)

    def _call(self, op: Op, term: Term) -> Phrase:
        if op in (Op.SNA, Op.ASM, Op.LBS, Op.LBNS, Op.SBS):
            return self._far(term)
        args = [self._operand(kind, arg, term) for kind, arg in zip(op.operands, term.args, strict=True)]
        is_int = op.is_bitwise or op in (Op.EXT, Op.INS) or (self.domains.of(term) is Domain.BOOL and op.is_pure)
        is_int = all(each.is_int for each in args) if op in _KEEP_INTEGERS else is_int
        is_int |= op in (Op.SDSE, Op.CAN_LOAD, Op.CAN_STORE)
        return Phrase(f"{_FUNCTIONS.get(op, op.mnemonic)}({', '.join(each.text for each in args)})", _PRIMARY, is_int)

    def _far(self, term: Term) -> Phrase:
        if term.op is not Op.SNA or not term.is_ordered:
            raise Inexpressible(term.line)
        return Phrase(f"!approx({', '.join(map(self.text, term.args))})", _UNARY, True)

    def _operand(self, kind: str, tree: Tree, term: Term) -> Phrase:
        if kind == "device":
            assert isinstance(term.detail, Port)
            return Phrase(self._device(term.detail, tree))
        if name := _selected(kind, tree):
            return Phrase(name)
        return self.phrase(tree) if kind == "value" and term.op is not Op.RMAP else self._integer(tree)

    def _device(self, port: Port, selector: Tree) -> str:
        if port.kind == "housing":
            device = "db"
        elif port.kind == "pin" and isinstance(selector, Constant) and selector.value < PIN_COUNT:
            device = f"d{selector.value:.0f}"
        else:
            device = f"{'pin' if port.kind == 'pin' else 'by_id'}({self._integer(selector).text})"
        device = self.devices.get(device, device)
        return device if port.connection is None else f"network({device}, {port.connection})"

    def _with_a_point(self, op: Op, term: Term) -> Phrase | None:
        """None if a property or a mode is chosen at run time."""
        pairs = list(zip(op.operands, term.args, strict=True))
        names = [_selected(kind, arg) for kind, arg in pairs if kind in ("logic", "slotlogic", "batchmode")]
        if None in names:
            return None
        owners = _BATCHES.get(op, 1)
        words = [self._operand(kind, arg, term).text for kind, arg in pairs[: owners + (pairs[owners][0] == "int")]]
        text = words[0]
        if op in _BATCHES:
            text = f"{'named' if owners > 1 else 'all'}({', '.join(map(_unhashed, words[:owners]))})"
        text += "".join(f".{'slot' if names else 'memory'}[{index}]" for index in words[owners:])
        text += f".{names[0]}" if names else ""
        if op in _STORES:
            return Phrase(f"{text} = {self._beside(term.args[-1], names[0] if names else None).text}")
        return Phrase(f"{str(names[1]).lower()}({text})" if len(names) > 1 else text)


def _is_whole(tree: Tree) -> TypeGuard[Constant]:
    return isinstance(tree, Constant) and tree.value.is_integer()


def _selected(kind: str, tree: Tree) -> str | None:
    return name_of(kind, tree.value) if isinstance(tree, Constant) else None


def _property_read(tree: Tree) -> str | None:
    return _selected("logic", tree.args[1]) if isinstance(tree, Term) and tree.op is Op.L else None


def _unhashed(text: str) -> str:
    """`all` and `named` take a string."""
    return (
        text[len("hash(") : -1] if text.startswith('hash("') and text.count('"') == 2 and text.endswith('")') else text
    )
