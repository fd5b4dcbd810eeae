"""Takes each soundness guard out of a copy of the source, and fails unless a test then fails.

    python -m tests.guards [FILE...]

A guard is marked by a comment `# Guard: why`, at the end of its first line or on the line above. It may be a condition,
whose operands are taken out one at a time; an operand on a line of its own; or a statement, which is deleted.
"""

import argparse
import ast
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tokenize
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
MARK = "# Guard:"
QUICK_TESTS = ["tests/optimize", "tests/backend", "tests/analysis", "tests/test_techniques.py", "tests/test_search.py"]
OTHER_TESTS = [
    "tests/test_programs.py",
    "tests/test_traps.py",
    "tests/test_asm.py",
    "tests/test_tasks.py",
    "tests/test_loaders.py",
]
"""None of these compares sizes alone, but for the techniques, which are validated too."""
PATIENCE = 900
EXITS = (ast.Return, ast.Continue, ast.Break, ast.Raise)


class Removal(NamedTuple):
    line: int
    guard: str
    source: str
    """The module without it."""


def marked_lines(text):
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    marks = [token for token in tokens if token.type == tokenize.COMMENT and token.string.startswith(MARK)]
    lines = text.splitlines()
    for mark in marks:
        line = mark.start[0]
        while lines[line - 1].lstrip().startswith("#"):
            line += 1
        yield line


def operands(condition, harmless):
    """Each part of a condition, with the value under which it stops nothing."""
    joins = ast.And if harmless else ast.Or
    if isinstance(condition, ast.BoolOp) and isinstance(condition.op, joins):
        return [pair for value in condition.values for pair in operands(value, harmless)]
    if isinstance(condition, ast.UnaryOp) and isinstance(condition.op, ast.Not):
        return operands(condition.operand, not harmless)
    return [(condition, ast.Constant(harmless))]


def refuses(statement):
    """Whether an `if` gives up, as opposed to giving a result."""
    match statement.body[-1]:
        case ast.Return(ast.Constant(True)):
            return False
        case ast.Return(value):
            return value is None or isinstance(value, ast.Constant | ast.List | ast.Tuple | ast.Name | ast.Dict)
    return isinstance(statement.body[-1], EXITS)


def replacements(tree, line):
    """For the outermost piece of code that starts on a line."""
    for node in ast.walk(tree):
        match node:
            case ast.If() | ast.While() if node.lineno == line:
                return operands(node.test, isinstance(node, ast.While) or not refuses(node))
            case ast.match_case(pattern, ast.expr() as guard) if pattern.lineno == line:
                return operands(guard, True)
            case ast.Return(ast.BoolOp() as value) | ast.Assign(_, ast.BoolOp() as value) if node.lineno == line:
                return operands(value, isinstance(value.op, ast.And))
            case ast.Return(ast.expr() as value) if node.lineno == line:
                return operands(value, True)
            case ast.stmt() if node.lineno == line:
                return [(node, ast.Pass())]
            case ast.BoolOp(op, values) if found := [each for each in values if each.lineno == line]:
                return [(each, ast.Constant(isinstance(op, ast.And))) for each in found]
            case ast.comprehension(ifs=tests) if found := [each for each in tests if each.lineno == line]:
                return operands(found[0], True)
    raise SystemExit(f"line {line}: nothing that can be taken out starts here")


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def removals(text):
    for line in marked_lines(text):
        for index in range(len(replacements(ast.parse(text), line))):
            tree = ast.parse(text)
            old, new = replacements(tree, line)[index]
            yield Removal(line, ast.unparse(old), ast.unparse(Replace(old, new).visit(tree)))


def selections(path):
    """Ever more tests, those first that are named after the passes of the module or of its folder."""
    for modules in ([path], sorted(path.parent.glob("*.py"))):
        text = "".join(module.read_text(encoding="utf-8") for module in modules)
        names = [f"test_{path.parent.name}", path.stem, *re.findall(r"@define_\w*pass\(.*\)\ndef (\w+)", text)]
        yield [*QUICK_TESTS, "-k", " or ".join(names)]
    yield [*QUICK_TESTS, *OTHER_TESTS]


def fails(copy, selection):
    command = [sys.executable, "-m", "pytest", "-x", "-q", *selection]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(copy), str(copy / "emulator")])}
    try:
        status = subprocess.run(command, cwd=copy, env=environment, capture_output=True, timeout=PATIENCE).returncode
    except subprocess.TimeoutExpired:
        return True
    if status not in (0, 1, 5):  # All passed, one failed, none was chosen.
        raise SystemExit(f"pytest ended with {status} on {' '.join(selection)}")
    return status == 1


def write_module(path, text):
    """Python would take a cached copy of the same size and second for this one."""
    path.write_text(text, encoding="utf-8")
    for cached in path.parent.glob(f"__pycache__/{path.stem}.*"):
        cached.unlink()


def is_noticed(copy, path, removal, known_to_pass):
    original = path.read_text(encoding="utf-8")
    write_module(path, removal.source)
    failing = next((each for each in selections(path) if fails(copy, each)), None)
    write_module(path, original)
    if failing and failing not in known_to_pass:
        if fails(copy, failing):
            raise SystemExit(f"these tests fail with every guard in place: {' '.join(failing)}")
        known_to_pass.append(failing)
    return failing is not None


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, default=sorted((ROOT / "ic11").rglob("*.py")))
    files = [path.resolve().relative_to(ROOT.resolve()) for path in parser.parse_args().files]
    noticed, known_to_pass = [], []
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "ic11"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*"))
        for path in files:
            for removal in removals((copy / path).read_text(encoding="utf-8")):
                noticed.append(is_noticed(copy, copy / path, removal, known_to_pass))
                print("caught" if noticed[-1] else "MISSED", f"{path}:{removal.line}", removal.guard, flush=True)
    print(f"{sum(noticed)} of {len(noticed)} removals failed a test")
    return 0 if noticed and all(noticed) else 1


if __name__ == "__main__":
    sys.exit(main())
