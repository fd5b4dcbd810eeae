"""Writes one routine as a C function."""

from collections.abc import Iterator, Mapping

from ic11.decompiler.constructs import If, Leap, Loop, Mark, Statement, actions_in, gotos
from ic11.decompiler.figures import quoted
from ic11.decompiler.file_scope import FileScope
from ic11.decompiler.local_scopes import declaring_assignments
from ic11.decompiler.naming import Scope
from ic11.decompiler.negations import count_negations, plainest
from ic11.decompiler.page import Page
from ic11.decompiler.polishing import polish
from ic11.decompiler.routines import Action, Routine, Term, Tree, variables_in
from ic11.decompiler.spelling import Speller
from ic11.decompiler.structuring import structure
from ic11.ir.nodes import Assembly, Block


class FunctionWriter:
    def __init__(self, file: FileScope, routine: Routine) -> None:
        self.file, self.routine = file, routine
        self.body = polish(structure(routine), lambda tree: count_negations(plainest(tree, file.domains)))
        used = (each for action in actions_in(self.body) for each in variables_in(action.target, action.value))
        self.locals = [each for each in dict.fromkeys([*routine.parameters, *used]) if each not in file.shared]
        scope = Scope(file.scope.taken)
        aliases_first = sorted(self.locals, key=lambda each: file.lifted.variables[each].alias is None)
        names = file.names | {each: scope.claim(file.wish(each)) for each in aliases_first}
        self.speller = Speller(file.domains, names.__getitem__, file.devices, file.bank)
        self.label_wishes = {leap.target: self._label_at(leap.target) for leap in gotos(self.body) if leap.target}
        labels = Scope()
        self.labels: Mapping[Block | None, str] = {
            block: labels.claim(wish) for block, wish in self.label_wishes.items()
        }
        self.declaring = declaring_assignments(routine, self.body, self.locals[len(routine.parameters) :])

    @property
    def owners(self) -> Iterator[int]:
        """The lines of the script that become something here."""
        yield from (line for action in actions_in(self.body) for line in action.lines)
        yield from (line for variable in self.locals for line in self.file.alias_lines(variable))
        yield from [self.routine.line] * (self.routine is not self.file.routines[0])

    def _label_at(self, block: Block) -> str:
        line, program = self.routine.stretches[block].line, self.file.trace.program
        nearby = (
            name
            for name, at in program.labels.items()
            if not any(each.mnemonic for each in program.statements[min(at, line) : max(at, line)])
        )
        return next(nearby, f"line{line}")

    def write(self, page: Page) -> None:
        routine, file, text = self.routine, self.file, self.speller.text
        parameters = ", ".join(f"{file.type_of(each)} {text(each)}" for each in routine.parameters) or "void"
        head = f"{file.type_of(routine.result) if routine.result else 'void'} {file.names[routine]}({parameters}) {{"
        page.add(0, head, [routine.line] * (routine is not file.routines[0]))
        for variable in self.locals[len(routine.parameters) :]:
            if variable not in self.declaring.values():
                page.add(1, f"{file.type_of(variable)} {text(variable)};", self.file.alias_lines(variable))
        self._statements(page, 1, self.body)
        page.add(0, "}")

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
                    lacks_statement = following is None or following in self.declaring
                    page.add(depth - 1, f"{self.labels[block]}:{';' * lacks_statement}")

    def _action(self, page: Page, depth: int, action: Action) -> None:
        assert action.value
        if isinstance(action.value, Term) and isinstance(action.value.detail, Assembly):
            page.add(depth, self._assembly(action.target, action.value.detail, action.value.args), action.lines)
        elif action.target is None:
            page.add(depth, f"{self.speller.text(action.value)};", action.lines)
        elif variable := self.declaring.get(action):
            code = f"{self.file.type_of(variable)} {self.speller.assignment(variable, action.value)};"
            page.add(depth, code, [*action.lines, *self.file.alias_lines(variable)])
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
        page.add(depth, "do {" if loop.tests_last else f"{test} {{", () if loop.tests_last else lines)
        self._statements(page, depth + 1, loop.body)
        page.add(depth, f"}} {test};" if loop.tests_last else "}", lines if loop.tests_last else ())
