"""Seeded IC10 with tangled jumps, calls, the stack and indirect registers. Its rounds are short and mostly pause.

python -m tests.random_scripts FIRST LAST    minifies and decompiles each, and prints what goes wrong
"""

import random
import sys

from ic11.decompiler.translation import decompile
from ic11.diagnostics import CompileError, Source
from ic11.minify.minifier import minify
from ic11.options import Options

NUMBERS = ["0", "0", "1", "1", "2", "-1", "0.5", "3", "20", "273.15", "LIMIT", "Color.Red", "$F"]
PROPERTIES = ["On", "Setting", "Pressure", "Mode", "Temperature"]
CONDITIONS = ["eq", "ne", "lt", "le", "gt", "ge"]
UNARY = ["move", "abs", "round", "floor", "trunc", "seqz", "snez", "sgtz", "snan", "sqrt", "not"]
BINARY = ["add", "add", "sub", "mul", "div", "mod", "min", "max", "and", "or", "xor", *(f"s{c}" for c in CONDITIONS)]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.registers = ["r0", "r1", "r2", "level", "state", "r7"]
        self.uses_stack = self.random.random() < 0.3

    def script(self):
        lines = ["alias level r3", "alias state r4", "alias sensor d0", "define LIMIT 100"]
        lines += [f"move {each} {self.pick(NUMBERS)}" for each in self.registers if self.random.random() < 0.8]
        lines += ["top:", "yield", *self.body("m", 16, ["first", "second"], ["top"]), "j top"]
        lines += ["first:", "push ra", *self.body("f", 4, ["second"], []), "pop ra", "j ra"]
        return "\n".join([*lines, "second:", *self.body("s", 5, [], ["ra"]), "j ra"])

    def pick(self, choices):
        return self.random.choice(choices)

    def value(self):
        return self.pick(self.pick([self.registers, self.registers, NUMBERS]))

    def body(self, prefix, size, callees, exits):
        labels = sorted(self.random.sample(range(1, size + 1), size // 4 + 1))
        lines = []
        for position in range(size):
            targets = [f"{prefix}{each}" for each in labels if each > position or self.random.random() < 0.1]
            lines += self.statement(targets + exits, callees)
            if position + 1 in labels:
                lines += [f"{prefix}{position + 1}:", *["yield"] * (self.random.random() < 0.3)]
        return lines

    def statement(self, targets, callees):
        pick, value, to = self.pick, self.value, self.pick(self.registers)
        choices = [
            [f"l {to} {pick(['sensor', 'd1'])} {pick(PROPERTIES)}"],
            [f"l {to} {pick(['sensor', 'd1'])} {pick(PROPERTIES)}"],
            [f'lb {to} HASH("StructureGasSensor") Pressure {pick(["Average", "Sum", "Maximum"])}'],
            [f"s d{pick('23')} Setting {value()}"],
            [f"s db Setting {pick(self.registers)}"],
            [f"{pick(UNARY)} {to} {value()}"],
            [f"{pick(BINARY)} {to} {value()} {value()}"],
            [f"{pick(BINARY)} {to} {to} {value()}"],
            [f"select {to} {pick(self.registers)} {value()} {value()}"],
            pick([["brlez r1 2", f"s d4 On {value()}"], ["sgt r7 r0 1", f"move {to} rr7"], [f"rand {to}"]]),
        ]
        if targets:
            test = f"b{pick(CONDITIONS)} {pick(self.registers)} {value()}"
            choices += [
                [f"{each} {pick(targets)}"] for each in (test, test, pick(["beqz r0", "bdns d1", "bna r1 2 0.1"]))
            ]
        if callees:
            choices += [[f"{pick(['jal', 'jal', 'bgtal r0 r1'])} {pick(callees)}"]]
        if self.uses_stack and "ra" not in targets and len(callees) != 1:
            choices += [[f"push {value()}", f"s d5 Setting {value()}", f"pop {to}"], [f"poke {pick('89')} {value()}"]]
            choices += [[f"get {to} db {pick('89')}"]]
        return pick(choices)


def random_script(seed):
    return Source(f"{seed}.ic10", Writer(seed).script())


def troubles(seed):
    """Each command validates its result, so what is left to go wrong is that it finds none."""
    source = random_script(seed)
    found = [each.message for each in minify(source, "housing", Options()).warnings if "dropped" in each.message]
    try:
        decompile(source, "housing")
    except CompileError as error:
        found += [str(error)] * ("because" not in str(error))
    return found


if __name__ == "__main__":
    for seed in range(*map(int, sys.argv[1:])):
        for trouble in troubles(seed):
            print(seed, trouble, flush=True)
