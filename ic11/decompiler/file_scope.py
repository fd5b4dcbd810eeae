"""Names and declares what all functions share: devices, constants and globals."""

from collections.abc import Iterator

from ic11.decompiler.domains import Domains
from ic11.decompiler.figures import spell_define, spell_word
from ic11.decompiler.naming import Scope, name_by_content
from ic11.decompiler.routines import Routine, Tree
from ic11.ir.nodes import Setting, Storage
from ic11.scripts.lifting import Lifted
from ic11.scripts.tracing import Trace
from ic11_emulator.chip.operands import PIN_NAMES


class FileScope:
    def __init__(self, trace: Trace, lifted: Lifted, routines: list[Routine], shared: list[Storage]) -> None:
        self.trace, self.lifted, self.routines, self.shared = trace, lifted, routines, shared
        self.domains, self.scope = Domains(routines), Scope()
        self.names: dict[Storage | Setting | Routine, str] = {routines[0]: "main"}
        self.devices: dict[str, str] = {}
        self.declarations = [*self._declare_devices(), *self._declare_constants()]
        """Each with its line of the script."""
        self.names |= {routine: self.scope.claim(routine.name) for routine in routines[1:]}
        self.declarations += self._declare_variables()
        self.bank = self.scope.claim("registers")
        if trace.bank:
            self.declarations.append((len(trace.program.statements), f"num {self.bank}[{len(trace.bank)}];"))

    def _declare_devices(self) -> Iterator[tuple[int, str]]:
        """As on the housing, the last name of a pin is the one that counts."""
        steps = sorted(self.trace.main.steps, key=lambda each: each.line)
        aliases = {step.alias.device: (step.line, step.alias.name) for step in steps if step.alias}
        for device, (line, name) in aliases.items():
            if device in PIN_NAMES:
                self.devices[device] = self.scope.claim(name)
                yield line, f"Device {self.devices[device]} = {device};"

    def _declare_constants(self) -> Iterator[tuple[int, str]]:
        program, settings = self.trace.program, {each.name: each for each in self.lifted.program.settings}
        self.names |= {each: spell_word(word, each.default) for word, each in settings.items()}
        values = {name: (each.line, each.value) for name, each in program.defines.items()}
        values |= {name: (0, line) for name, line in program.labels.items() if name in settings and name not in values}
        for word, (line, value) in values.items():
            setting = settings.get(word, Setting(word, value))
            name = self.names[setting] = self.scope.claim(word)
            spelt = spell_define(self.trace.source.line_text(line + 1), value) if word in program.defines else value
            yield line, f"const {self.type_of(setting)} {name} = {spelt};"

    def _declare_variables(self) -> Iterator[tuple[int, str]]:
        for variable in self.shared:
            self.names[variable] = self.scope.claim(self.wish(variable))
            line = min(self.alias_lines(variable), default=len(self.trace.program.statements))
            yield line, f"{self.type_of(variable)} {self.names[variable]};"

    def alias_lines(self, variable: Storage) -> list[int]:
        statements = enumerate(self.trace.program.statements)
        return [line for line, each in statements if each.operand("name") == variable.name]

    def wish(self, variable: Storage) -> str:
        return self.lifted.variables[variable].alias or name_by_content(variable, self.routines)

    def type_of(self, tree: Tree) -> str:
        return self.domains.of(tree).name.lower()
