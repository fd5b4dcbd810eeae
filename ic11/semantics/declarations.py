"""Decides what a declaration brings into being: a variable, a function or a typedef, with what linkage and lifetime.

It also decides which variables are more than storage. A `const` with a constant value may be used in constant
expressions, because players expect `const int n = 4; int a[n];` to work. A global `volatile const` number is a
setting, which is never constant because a player may edit it in the game. A static variable may still take its
first value from settings, since an edit restarts the chip.
"""

from ic11.diagnostics import CompileError, Note, Span
from ic11.semantics import declarators, initializers, typed
from ic11.semantics.context import Binding, Context, Meaning
from ic11.semantics.declarators import Specified
from ic11.semantics.devices import shared
from ic11.semantics.library import builtins
from ic11.semantics.types import CONST, INT, VOID, Array, Enum, Pointer, Signature, Type, compatible, composite
from ic11.semantics.values.constants import cells_of
from ic11.syntax import nodes


def declare(context: Context, node: nodes.Declaration, in_for: bool = False) -> list[typed.Statement]:
    """The statements that start the lives of the local variables. Errors are logged, not raised."""
    statements: list[typed.Statement] = []
    wanted = [each for each in node.declarators if not _restates_printf(context, node, each)]
    if node.declarators and not wanted:
        return statements
    with context.recovering():
        specified = declarators.specifiers(context, node.specifiers, stands_alone=not node.declarators)
        if in_for:
            specified.allow(("auto", "register", "constexpr", "_Alignas"), "at the start of a 'for'")
            if _defines_name(node.specifiers.named):
                raise CompileError.at(node.specifiers.span, "the start of a 'for' can declare only variables")
        if not node.declarators and (in_for or specified.device or not _declares_tag(node.specifiers.named)):
            raise CompileError.at(node.span, "this declaration declares no name")
        for declarator in wanted:
            with context.recovering():
                statements += _declarator(context, specified, declarator, in_for)
    for declarator in wanted:
        mark_faulty(context, declarator)
    return statements


def mark_faulty(context: Context, declarator: nodes.Declarator) -> None:
    """If a declaration failed before it bound its name, silence the errors that uses of the name would cause."""
    if declarator.name is not None:
        context.scope.names.setdefault(declarator.name.text, Binding(Meaning.FAULTY, declarator.span, VOID))


def _declares_tag(named: nodes.Node | None) -> bool:
    if isinstance(named, nodes.Enum):
        return True
    return isinstance(named, nodes.Struct) and named.tag is not None


def _defines_name(named: nodes.Node | None) -> bool:
    if isinstance(named, nodes.Enum):
        return named.enumerators is not None
    return isinstance(named, nodes.Struct) and named.tag is not None and named.members is not None


def _restates_printf(context: Context, node: nodes.Declaration, declarator: nodes.Declarator) -> bool:
    """Take `int printf(const char *, ...);` as a name for the builtin, since no type here can describe it."""
    name = declarator.name
    if name is None or name.text != "printf" or declarator.initializer is not None:
        return False
    if not isinstance(declarator.outermost, nodes.FunctionOf):
        return False
    if any(keyword.text == "typedef" for keyword in node.specifiers.keywords):
        return False
    if name.text in context.linker.definitions or name.text in context.defined_functions:
        return False
    binding = Binding(Meaning.BUILTIN, name.span, VOID)
    return context.scope.names.setdefault(name.text, binding).meaning is Meaning.BUILTIN


def _declarator(context: Context, specified: Specified, node: nodes.Declarator, in_for: bool) -> list[typed.Statement]:
    assert node.name is not None
    kind = declarators.derive(context, specified.type, node)[0]
    if specified.storage != "typedef" and not isinstance(kind, Signature):
        return _variable(context, specified, node.name, kind, node.initializer)
    if node.initializer is not None or in_for:
        problem = "be declared in a 'for'" if in_for else "have an initialiser"
        raise CompileError.at(node.name.span, f"'{node.name.text}' is not a variable, so it cannot {problem}")
    if specified.storage == "typedef":
        specified.allow(("typedef",), "on a typedef")
        _typedef(context, node.name, kind)
    elif isinstance(kind, Signature):
        declare_function(context, specified, node.name, kind)
    return []


def _typedef(context: Context, name: nodes.Name, kind: Type) -> None:
    earlier = context.scope.names.get(name.text)
    if earlier and earlier.meaning is Meaning.TYPEDEF and _is_same_type(earlier.type, kind):
        return
    context.scope.bind(name.text, Binding(Meaning.TYPEDEF, name.span, kind.written_as(name.text)))


def _is_same_type(a: Type, b: Type) -> bool:
    """Compatible types may still differ in what they leave open, as `int[]` and `int[2]` do."""
    return compatible(a, b) and _openings(a) == _openings(b)


def _openings(kind: Type) -> list[object]:
    match kind:
        case Pointer():
            return _openings(kind.target)
        case Array():
            return [kind.length, *_openings(kind.element)]
        case Signature():
            return [kind.parameters is None, *map(_openings, (kind.result, *(kind.parameters or ())))]
    return [isinstance(kind, Enum)]


def _linkage(context: Context, name: nodes.Name) -> str:
    """That of an `extern` declaration: whatever the visible one has, and otherwise external."""
    visible = context.scope.find(name.text)
    return (visible.symbol.linkage if visible and visible.symbol else None) or "external"


def _bind_linked(context: Context, name: nodes.Name, kind: Type, symbol: typed.Variable | typed.Function) -> Type:
    visible = context.scope.find(name.text)
    if visible is not None and visible.symbol is symbol:
        kind = composite(visible.type, kind)
    else:
        context.scope.check_free(name.text, name.span)
    context.scope.names[name.text] = Binding(Meaning.SYMBOL, name.span, kind, symbol)
    return kind


def declare_function(context: Context, specified: Specified, name: nodes.Name, kind: Signature) -> typed.Function:
    if context.function is None:
        specified.allow(("static", "extern", "inline", "_Noreturn"), "on a function")
    else:
        specified.allow(("extern", "inline", "_Noreturn"), "on a function that is declared inside another")
    linkage = "internal" if specified.storage == "static" else _linkage(context, name)
    function = context.linker.link(typed.Function(name.text, kind, name.span, linkage), context.unit)
    is_undefined = linkage == "external" and name.text not in context.linker.definitions
    function.is_builtin = is_undefined and builtins.is_function(name.text)
    _bind_linked(context, name, kind, function)
    if name.text == "main":
        specified.allow(("extern", "_Noreturn"), "on 'main'")
        takes_arguments = compatible(kind, Signature(kind.result, (INT, Pointer(Pointer(INT)))))
        if (kind.parameters and not takes_arguments) or kind.result.kind not in ("void", "int", "num"):
            raise CompileError.at(name.span, "'main' must be 'void main(void)', 'int main(void)' or 'num main(void)'")
    return function


def _variable(
    context: Context,
    specified: Specified,
    name: nodes.Name,
    kind: Type,
    initializer: nodes.Expression | nodes.InitializerList | None,
) -> list[typed.Statement]:
    if specified.device is not None:
        specified.allow(("shared",), "on a shared variable")
        shared.declare(context, specified.device, name, kind, has_value=initializer is not None)
        return []
    is_constexpr, is_global = "constexpr" in specified.modifiers, context.function is None
    storage = ("static", "extern") if is_global else ("static", "extern", "auto", "register")
    specified.allow((*storage, "constexpr", "_Alignas"), "on a global variable" if is_global else "on a variable")
    if is_constexpr:
        if initializer is None or specified.storage == "extern" or "volatile" in kind.qualifiers:
            raise CompileError.at(name.span, "a 'constexpr' needs a value, and cannot be 'extern' or 'volatile'")
        kind = kind.qualified(CONST)
    variable, kind = _enter_variable(context, specified, name, kind)
    if specified.storage == "extern" and initializer is None:
        return []
    if specified.storage == "extern" and not is_global:
        raise CompileError.at(name.span, f"'{name.text}' is 'extern' inside a function, so it cannot have a value here")
    may_complete_later = is_global and specified.storage != "static" and initializer is None
    if not kind.is_complete and not may_complete_later and not (kind.kind == "array" and initializer):
        context.scope.names[name.text] = Binding(Meaning.FAULTY, name.span, VOID)
        notes = ["give it a length, or a list of values"] if kind.kind == "array" else []
        raise CompileError.at(name.span, f"'{name.text}' has the incomplete type '{kind}'", *notes)
    _define(context, variable, name.span, has_value=initializer is not None)
    values = None if initializer is None else _initialize(context, variable, kind, initializer, is_constexpr)
    context.spend_cells(variable.type.size, name.span)
    if not variable.is_static:
        return [typed.Declare(name.span, variable, values)]
    if values is None and not is_global:
        variable.cells = [0.0] * kind.size
    return []


def _enter_variable(
    context: Context, specified: Specified, name: nodes.Name, kind: Type
) -> tuple[typed.Variable, Type]:
    """The variable that a declaration refers to, and the type that it has in this scope."""
    if specified.storage == "extern":
        linkage = _linkage(context, name)
    elif context.function is None:
        linkage = "internal" if specified.storage == "static" or "constexpr" in specified.modifiers else "external"
    else:
        variable = typed.Variable(name.text, kind, name.span, is_static=specified.storage == "static")
        variable.is_register = specified.storage == "register"
        context.scope.bind(name.text, Binding(Meaning.SYMBOL, name.span, kind, variable))
        context.program.variables.append(variable)
        return variable, kind
    variable = context.linker.link(typed.Variable(name.text, kind, name.span, True, linkage), context.unit)
    variable.is_setting = kind.is_arithmetic and {"const", "volatile"} <= kind.qualifiers
    return variable, _bind_linked(context, name, kind, variable)


def _define(context: Context, variable: typed.Variable, span: Span, has_value: bool) -> None:
    """One file may have any number of definitions without a value, and one with."""
    in_other_file = variable.defined_in not in (None, context.unit)
    if in_other_file or (has_value and variable.cells is not None):
        raise redefinition(variable, span, in_other_file)
    if variable.cells is None:
        variable.defined_in, variable.span = context.unit, span


def redefinition(symbol: typed.Symbol, span: Span, in_other_file: bool) -> CompileError:
    notes: list[Note | str] = [Note("the earlier definition is here", symbol.span)]
    if in_other_file:
        notes.append("define it in one file and declare it 'extern' in the others, or make it 'static'")
    return CompileError.at(span, f"'{symbol.name}' is already defined", *notes)


def _initialize(
    context: Context,
    variable: typed.Variable,
    kind: Type,
    node: nodes.Expression | nodes.InitializerList,
    is_constexpr: bool,
) -> typed.Initializer:
    names, name = context.scope.names, variable.name
    is_named_constant = is_constexpr or (kind.qualifiers == CONST and kind.kind not in ("array", "struct"))
    variable.is_initializing = True
    try:
        variable.type, values = initializers.check(context, kind, node)
        if is_constexpr or variable.is_static:
            notes = [] if is_constexpr else ["it is set before the program starts; assign it in a function instead"]
            may_vary = not is_constexpr and not variable.is_setting
            initializers.settle(context, variable, values, f"the value of '{name}'", *notes, may_vary=may_vary)
    except CompileError:
        if is_named_constant or not kind.is_complete:  # Its uses would fail for want of a value or a length.
            names[name] = Binding(Meaning.FAULTY, variable.span, VOID)
        variable.cells = []
        raise
    finally:
        variable.is_initializing = False
    names[name] = names[name]._replace(type=variable.type)
    if variable.cells is None and (is_named_constant or kind.kind == "Device"):
        variable.cells = cells_of(values[0][1])
    variable.is_constant = is_named_constant and variable.cells is not None and not variable.follows_settings
    match variable.cells:
        case [typed.Handle(typed.Shape("pin", None), number)] if kind.kind == "Device":
            variable.pin = int(number)
    return values
