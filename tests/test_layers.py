"""The shape of the source: what each part may import, and how its modules are grouped and named."""

import ast
import graphlib
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDERS = {"ic11": ROOT / "ic11", "ic11_emulator": ROOT / "emulator" / "ic11_emulator"}

BASE = {"diagnostics", "options"}
MIDDLE = BASE | {"ir", "analysis"}
COMPILER = {
    "options": set(),
    "diagnostics": set(),
    "compilation": BASE,
    "ir": BASE,
    "analysis": BASE | {"ir"},
    "preprocess": BASE,
    "syntax": BASE | {"preprocess"},
    "semantics": BASE | {"preprocess", "syntax", "ir"},
    "lower": MIDDLE | {"preprocess", "semantics"},
    "frontend": BASE | {"preprocess", "syntax", "semantics", "lower", "lint", "ir"},
    "optimize": MIDDLE,
    "lint": MIDDLE | {"semantics", "optimize"},
    "timing": {"compilation"},
    "backend": MIDDLE | {"compilation"},
    "search": MIDDLE | {"optimize", "backend", "timing"},
    "validation": MIDDLE | {"compilation", "scripts", "optimize", "search"},
    "compiler": BASE | {"compilation", "frontend", "ir", "optimize", "backend", "search", "validation", "reports"},
    "reports": BASE | {"compilation", "timing", "validation"},
    "oversize": BASE | {"compilation", "compiler", "search", "reports"},
    "project": BASE | {"preprocess", "semantics", "frontend", "ir"},
    "scripts": MIDDLE | {"syntax", "optimize"},
    "minify": MIDDLE | {"scripts", "optimize", "backend", "search", "validation"},
    "decompiler": MIDDLE | {"scripts", "syntax", "semantics", "compilation", "compiler", "search", "validation"},
    "checking": BASE | {"ir", "scripts", "semantics", "lower", "lint", "timing"},
    "game_files": BASE | {"preprocess", "lint", "project", "scripts"},
    "language": BASE
    | {"preprocess", "syntax", "semantics", "frontend", "compilation", "compiler"}
    | {"reports", "project", "scripts", "checking"},
    "debugging": BASE
    | {"preprocess", "syntax", "semantics", "lower", "frontend", "ir", "compilation", "compiler", "timing"},
    "servers": BASE | {"ir", "language", "project", "game_files", "debugging"},
    "playground": BASE
    | {"ir", "compilation", "compiler", "oversize", "project", "scripts", "checking", "minify", "decompiler"}
    | {"language", "debugging"},
    "cli": BASE
    | {"language", "servers", "debugging"}
    | {"frontend", "compilation", "compiler", "preprocess", "syntax", "validation", "reports", "project"}
    | {"scripts", "checking", "minify", "decompiler", "game_files", "oversize"},
    "__init__": BASE | {"compilation", "compiler"},
    "__main__": {"cli"},
}
EMULATOR = [
    "project_file",
    "errors",
    "suggestions",
    "decoding",
    "game",
    "program",
    "chip",
    "gases",
    "equipment",
    "machines",
    "world",
    "models",
    "scenarios",
    "__init__",
]
MAY_IMPORT = {
    "ic11": COMPILER,
    "ic11_emulator": {part: set(EMULATOR[:position]) for position, part in enumerate(EMULATOR)},
}

MOST_MODULES = 20
ROLES = {"assembly", "context", "expressions", "literals", "nodes", "parser", "printer", "statements"}
"""Modules of these names do the same job for different stages or languages."""

MODULES = {
    ".".join(path.relative_to(folder.parent).with_suffix("").parts): path
    for folder in FOLDERS.values()
    for path in folder.rglob("*.py")
}


def imports_of(module):
    """The project's modules that one imports, wherever the statement stands. A package counts as its `__init__`."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            spellings = [[alias.name, f"{alias.name}.__init__"] for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            inner = [f"{node.module}.{alias.name}" for alias in node.names]
            spellings = [[name, f"{name}.__init__", node.module, f"{node.module}.__init__"] for name in inner]
        else:
            continue
        for names in spellings:
            found.update([name for name in names if name in MODULES][:1])
    return found


IMPORTS = {module: imports_of(module) for module in MODULES}


@pytest.mark.parametrize("package", FOLDERS)
def test_every_part_has_a_place(package):
    assert {module.split(".")[1] for module in MODULES if module.startswith(f"{package}.")} == {*MAY_IMPORT[package]}


@pytest.mark.parametrize(("package", "part"), [(package, part) for package in FOLDERS for part in MAY_IMPORT[package]])
def test_a_part_imports_only_what_it_may(package, part):
    imported = {each for module in MODULES if module.split(".")[:2] == [package, part] for each in IMPORTS[module]}
    parts = {each.split(".")[1] for each in imported if each.startswith(f"{package}.")}
    assert parts - {part} <= MAY_IMPORT[package][part]
    assert package == "ic11" or not [each for each in imported if each.startswith("ic11.")]


def test_no_modules_import_each_other():
    assert "ic11.frontend" in IMPORTS["ic11.compiler"]
    assert len(list(graphlib.TopologicalSorter(IMPORTS).static_order())) == len(MODULES)


def test_a_folder_can_be_taken_in_at_a_glance():
    sizes = Counter(path.parent for path in MODULES.values())
    assert {folder: size for folder, size in sizes.items() if size > MOST_MODULES} == {}


def test_modules_share_a_name_only_if_they_share_a_role():
    names = Counter(path.stem for path in MODULES.values())
    assert {name for name, count in names.items() if count > 1} == {"__init__", *ROLES}
