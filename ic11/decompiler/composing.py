"""Writes the C file: the script's names as declarations, then its routines."""

from collections.abc import Iterable, Iterator, Mapping

from ic11.decompiler.domains import Domains
from ic11.decompiler.figures import quoted, spell_define, spell_word
from ic11.decompiler.lifetimes import live_after_blocks
from ic11.decompiler.naming import Scope, name_by_content
from ic11.decompiler.negations import count_negations, plainest
from ic11.decompiler.polishing import polish
from ic11.decompiler.remarks import HEADING, Remark, Remarks
from ic11.decompiler.routines import Action, Routine, Term, Tree, variables_in
from ic11.decompiler.spelling import SEAM, Speller
from ic11.decompiler.structuring import If, Leap, Loop, Mark, Statement, arms, descend, gotos, structure
from ic11.ir.nodes import Assembly, Block, Setting, Storage
from ic11.scripts.lifting import Lifted
from ic11.scripts.tracing import Trace
from ic11_emulator.chip.operands import PIN_NAMES

_INDENT = "    "
_WIDEST = 110


class Page:
    """Lines of C, each with the lines of the script that it comes from."""

    def __init__(self, remarks: Remarks) -> None:
        self.remarks = remarks
        self.lines: list[tuple[str, set[int]]] = []

    @property
    def text(self) -> str:
        return "".join(f"{text}\n" for text, _ in self.lines).strip("\n") + "\n"

    def add(self, depth: int, code: str, origins: Iterable[int] = ()) -> None:
        origins, margin = set(origins), _INDENT * depth
        above = self.remarks.take(origins)
        first, *pieces = code.split(SEAM)
        rows = [margin + first]
        for piece in pieces:
            rows[-1:] = (
                [f"{rows[-1]} {piece}"] if len(rows[-1] + piece) < _WIDEST else [rows[-1], margin + 2 * _INDENT + piece]
            )
        if above and above[-1].is_beside and len(rows[-1] + above[-1].text) < _WIDEST:
            rows[-1] += f"  {above.pop().text}"
        if above and self.lines and not self.lines[-1][0].partition("  //")[0].endswith(("{", ":")):
            self.separate()
        self.lines += [*((margin + remark.text, set()) for remark in above), *((row, origins) for row in rows)]

    def add_alone(self, remarks: list[Remark]) -> None:
        self.separate()
        self.lines += [(remark.text, set()) for remark in remarks]
        self.separate()

    def separate(self) -> None:
        self.lines += [("", set())] * bool(self.lines and self.lines[-1][0])


def compose(trace: Trace, lifted: Lifted, routines: list[Routine], shared: list[Storage]) -> Page:
    return _File(trace, lifted, routines, shared).page


class _File:
    def __init__(self, trace: Trace, lifted: Lifted, routines: list[Routine], shared: list[Storage]) -> None:
        self.trace, self.lifted, self.routines, self.shared = trace, lifted, routines, shared
        self.domains, self.scope = Domains(routines), Scope()
        self.names: dict[Storage | Setting | Routine, str] = {routines[0]: "main"}
        self.devices: dict[str, str] = {}
        declarations = [*self._declare_devices(), *self._declare_constants()]
        self.names |= {routine: self.scope.claim(routine.name) for routine in routines[1:]}
        declarations += self._declare_variables()
        self.bank = self.scope.claim("registers")
        declarations += [(len(trace.program.statements), f"num {self.bank}[{len(trace.bank)}];")] * bool(trace.bank)
        functions = [_Function(self, routine) for routine in routines]
        owners = [line for line, _ in declarations] + [line for each in functions for line in each.owners]
        labels = {name for each in functions for name in (each.routine.name, *each.label_wishes.values())}
        self.page = Page(Remarks(trace, owners, labels))
        self.page.add_alone(self.page.remarks.take([HEADING]))
        for line, text in sorted(declarations):
            self.page.add(0, text, [line])
        for function in [*sorted(functions[1:], key=lambda each: each.routine.line), functions[0]]:
            self.page.separate()
            function.write(self.page)
        self.page.add_alone(self.page.remarks.take_the_rest())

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
        statements = self.trace.program.statements
        for variable in self.shared:
            self.names[variable] = self.scope.claim(self.wish(variable))
            lines = (line for line, each in enumerate(statements) if each.operand("name") == variable.name)
            yield next(lines, len(statements)), f"{self.type_of(variable)} {self.names[variable]};"

    def wish(self, variable: Storage) -> str:
        return self.lifted.variables[variable].alias or name_by_content(variable, self.routines)

    def type_of(self, tree: Tree) -> str:
        return self.domains.of(tree).name.lower()


class _Function:
    def __init__(self, file: _File, routine: Routine) -> None:
        self.file, self.routine = file, routine
        self.body = polish(structure(routine), lambda tree: count_negations(plainest(tree, file.domains)))
        used = (each for action in _actions(self.body) for each in variables_in(action.target, action.value))
        self.locals = [each for each in dict.fromkeys([*routine.parameters, *used]) if each not in file.shared]
        scope, aliased = Scope(file.scope.taken), lambda each: not file.lifted.variables[each].alias
        names = file.names | {each: scope.claim(file.wish(each)) for each in sorted(self.locals, key=aliased)}
        self.speller = Speller(file.domains, names.__getitem__, file.devices, file.bank)
        self.label_wishes = {leap.target: self._label_at(leap.target) for leap in gotos(self.body) if leap.target}
        labels = Scope()
        self.labels: Mapping[Block | None, str] = {
            block: labels.claim(wish) for block, wish in self.label_wishes.items()
        }
        self.declaring = {
            action: each for each in self.locals[len(routine.parameters) :] if (action := self._first(each))
        }
        self.alias_lines = {
            each: line
            for line, statement in enumerate(file.trace.program.statements)
            for each in self.locals
            if statement.operand("name") == each.name
        }

    @property
    def owners(self) -> Iterator[int]:
        yield from (line for action in _actions(self.body) for line in action.lines)
        yield from self.alias_lines.values()
        yield from [self.routine.line] * (self.routine is not self.file.routines[0])

    def _label_at(self, block: Block) -> str:
        line, program = self.routine.stretches[block].line, self.file.trace.program
        nearby = (
            name
            for name, at in program.labels.items()
            if not any(each.mnemonic for each in program.statements[min(at, line) : max(at, line)])
        )
        return next(nearby, f"line{line}")

    def _first(self, variable: Storage) -> Action | None:
        """The assignment that can declare it: all else that mentions it comes later in the same braces."""
        routine = self.routine
        is_first = (
            _mention(routine.stretches[routine.entry].actions, variable) and routine.entrances()[routine.entry] == 1
        )
        if (
            self.labels
            and not is_first
            and any(variable in each for each in live_after_blocks(routine, (), ()).values())
        ):
            return None  # A `goto` could enter its scope past the declaration.
        statements = self.body
        while True:
            users = [each for each in statements if _mention(_actions([each]), variable)]
            first = users[0]
            if isinstance(first, Action):
                is_plain = not (isinstance(first.value, Term) and isinstance(first.value.detail, Assembly))
                return first if first.target is variable and variable not in first.reads and is_plain else None
            inside = [arm for arm in arms(first) if _mention(_actions(arm), variable)]
            if len(users) > 1 or len(inside) != 1 or _mention(_own_actions(first), variable):
                return None
            statements = inside[0]

    def write(self, page: Page) -> None:
        routine, file, text = self.routine, self.file, self.speller.text
        parameters = ", ".join(f"{file.type_of(each)} {text(each)}" for each in routine.parameters) or "void"
        head = f"{file.type_of(routine.result) if routine.result else 'void'} {file.names[routine]}({parameters}) {{"
        page.add(0, head, [routine.line] * (routine is not file.routines[0]))
        for variable in self.locals[len(routine.parameters) :]:
            if variable not in self.declaring.values():
                page.add(1, f"{file.type_of(variable)} {text(variable)};", self._alias_line(variable))
        self._statements(page, 1, self.body)
        page.add(0, "}")

    def _alias_line(self, variable: Storage) -> list[int]:
        return [self.alias_lines[variable]] if variable in self.alias_lines else []

    def _statements(self, page: Page, depth: int, statements: list[Statement]) -> None:
        for statement, following in zip(statements, [*statements[1:], None], strict=False):
            match statement:
                case Action():
                    self._action(page, depth, statement)
                case If():
                    self._choice(page, depth, statement)
                case Loop():
                    self._loop(page, depth, statement)
                case Leap():
                    page.add(depth, self._leap(statement), statement.result.lines if statement.result else ())
                case Mark(block):
                    page.add(
                        depth - 1, f"{self.labels[block]}:" + ";" * (following is None or following in self.declaring)
                    )

    def _action(self, page: Page, depth: int, action: Action) -> None:
        assert action.value
        if isinstance(action.value, Term) and isinstance(action.value.detail, Assembly):
            page.add(depth, self._assembly(action.target, action.value.detail, action.value.args), action.lines)
        elif action.target is None:
            page.add(depth, f"{self.speller.text(action.value)};", action.lines)
        elif variable := self.declaring.get(action):
            code = f"{self.file.type_of(variable)} {self.speller.assignment(variable, action.value)};"
            page.add(depth, code, [*action.lines, *self._alias_line(variable)])
        else:
            page.add(depth, f"{self.speller.assignment(action.target, action.value)};", action.lines)

    def _assembly(self, target: Tree | None, assembly: Assembly, args: tuple[Tree, ...]) -> str:
        pairs = zip(assembly.constraints, args, strict=True)
        inputs = ", ".join(f'"{constraint}"({self.speller.text(arg)})' for constraint, arg in pairs)
        output = f'"=r"({self.speller.text(target)})' if target else ""
        parts = [quoted(assembly.lines[0]), output, inputs]
        return f"asm({' : '.join(parts).rstrip(' :').replace(':  :', ': :')});"

    def _leap(self, leap: Leap) -> str:
        if leap.result and leap.result.value:
            return f"return {self.speller.text(leap.result.value)};"
        return f"goto {self.labels[leap.target]};" if leap.word == "goto" else f"{leap.word};"

    def _test(self, test: Action | None) -> str:
        return self.speller.text(test.value) if test and test.value else "true"

    def _choice(self, page: Page, depth: int, choice: If) -> None:
        head = f"if ({self._test(choice.test)})"
        match choice.then, choice.otherwise:
            case [Leap() as leap], []:
                page.add(depth, f"{head} {self._leap(leap)}", choice.test.lines)
                return
        page.add(depth, f"{head} {{", choice.test.lines)
        self._statements(page, depth + 1, choice.then)
        while len(choice.otherwise) == 1 and isinstance(inner := choice.otherwise[0], If):
            choice = inner
            page.add(depth, f"}} else if ({self._test(choice.test)}) {{", choice.test.lines)
            self._statements(page, depth + 1, choice.then)
        if choice.otherwise:
            page.add(depth, "} else {")
            self._statements(page, depth + 1, choice.otherwise)
        page.add(depth, "}")

    def _loop(self, page: Page, depth: int, loop: Loop) -> None:
        test, lines = f"while ({self._test(loop.test)})", loop.test.lines if loop.test else ()
        page.add(depth, *(("do {",) if loop.tests_last else (f"{test} {{", lines)))
        self._statements(page, depth + 1, loop.body)
        page.add(depth, *((f"}} {test};", lines) if loop.tests_last else ("}",)))


def _own_actions(statement: Statement) -> list[Action]:
    match statement:
        case Action():
            return [statement]
        case If(test) | Loop(_, test) | Leap(result=test) if test:
            return [test]
    return []


def _actions(statements: list[Statement]) -> Iterator[Action]:
    return (action for each in descend(statements) for action in _own_actions(each))


def _mention(actions: Iterable[Action], variable: Storage) -> bool:
    return any(variable in variables_in(action.target, action.value) for action in actions)
