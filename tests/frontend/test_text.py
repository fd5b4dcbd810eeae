"""The preprocessor, the parser's trees, files as players save them, and input at and past the limits."""

import random
from pathlib import Path

import pytest

from frontend.support import diagnose, effects, in_main, lower
from ic11.diagnostics import CompileError, Log, Source, decode_source, quotas, read_source, render
from ic11.frontend import dump_ast, translate
from ic11.ir.printer import format_program
from ic11.options import Options
from ic11.preprocess import preprocess
from ic11.preprocess.lexer import lex_lines


def expand(text, **defines):
    log = Log()
    tokens = preprocess(Source("a.c", text), defines, (), log).tokens
    assert log.finish() == []
    return " ".join(token.text for token in tokens[:-1])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#define a a b\n#define b a\na", "a a"),
        ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
        ("#define f(x) x\nf f(f)(1) f\n(2)", "f f ( 1 ) 2"),
        ("#define f (x)\nf(1)", "( x ) ( 1 )"),
        ('#define s(x) #x\ns( a  +"\\n" ) s()', r'"a +\"\\n\"" ""'),
        ("#define t(x,y,z) x ## y ## z\nt(1,2,3) t(,4,5) t(6,,7) t(,,)", "123 45 67"),
        ("#define h # ## #\n#define m(a) #a\n#define i(a) m(a)\ni(x h y)", '"x ## y"'),
        ("#define p(f, ...) g(f, ## __VA_ARGS__)\np(1) p(1, 2, (3, 4))", "g ( 1 ) g ( 1 , 2 , ( 3 , 4 ) )"),
        ("#if 0\n#bogus '\n#if 1/0\n#else\nx\n#endif\n#elif 1 || 1/0\ny\n#else\nz\n#endif", "y"),
        ("#if -7 / 2 == -3 && 'a' == 97 && (1 ? 2 : 3) << 2 == 8 && !unknown\nyes\n#endif", "yes"),
        ("a\\\nb /* \n */ __LINE__ // c\\\nd\n#line 40\n__LINE__ __FILE__", 'ab 3 40 "a.c"'),
        ('#pragma anything\n_Pragma("x") <: %>', "<: %>"),
    ],
)
def test_expansion(text, expected):
    assert expand(text) == expected


def test_command_line_definitions():
    assert expand("A F(2)", **{"A": "1 + 1", "F(x)": "-x"}) == "1 + 1 - 2"


def test_includes_search_beside_the_file_and_then_the_given_folders(tmp_path):
    (tmp_path / "lib é").mkdir()
    (tmp_path / "lib é" / "far.h").write_text('#include "near.h"\n#include "near.h"\n', encoding="utf-8")
    (tmp_path / "lib é" / "near.h").write_text("#pragma once\nint x = y;\n", encoding="utf-8")
    text = "#include <math.h>\n#define H <far.h>\n#include H\nvoid main(void) {}"
    (diagnostic,) = diagnose(text, include_paths=(tmp_path / "lib é",))
    assert (Path(diagnostic.span.source.name).name, diagnostic.span.line) == ("near.h", 2)
    assert [(Path(span.source.name).name, span.line) for _, span in diagnostic.span.trail()] == [
        ("far.h", 1),
        ("a.c", 3),
    ]


def test_a_header_that_includes_itself_is_refused(tmp_path):
    (tmp_path / "loop.h").write_text('#include "loop.h"\n', encoding="utf-8")
    (diagnostic,) = diagnose('#include "loop.h"', include_paths=(tmp_path,))
    assert diagnostic.message.startswith("includes nest deeper than the limit")
    assert "more steps are not shown" in render(diagnostic)


def test_the_tree_shows_precedence_and_places():
    assert dump_ast([Source("a.c", "int *a[2] = 1 - 2 * -x;")], Options()).splitlines() == [
        "Declaration <1:1>",
        "  specifiers: Specifiers <1:1>",
        "    keywords: Name 'int' <1:1>",
        "  declarators: Declarator <1:5>",
        "    name: Name 'a' <1:6>",
        "    derivations: ArrayOf <1:7>",
        "      length: Number 2 <1:8>",
        "    derivations: PointerTo <1:5>",
        "    initializer: Binary '-' <1:13>",
        "      left: Number 1 <1:13>",
        "      right: Binary '*' <1:17>",
        "        left: Number 2 <1:17>",
        "        right: Unary '-' <1:21>",
        "          operand: Name 'x' <1:22>",
    ]


CLEAN = '// Küche\n#define V \\\n 1\nvoid main(void) {\n    named(1, "Küche").On = V;\n}\n'


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.rstrip().replace("    ", "\t").encode("utf-8-sig"),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
    ],
    ids=["CRLF", "CR", "BOM", "no-break spaces", "UTF-16", "Windows-1252"],
)
def test_files_as_players_save_them(data):
    program, _ = translate([decode_source(data, "a.c")], Options())
    assert format_program(program) == format_program(lower(CLEAN))


def doubling_macros(count):
    return "#define M0 1+\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(count))


NESTED = {
    "parentheses": lambda n: "d0.On = " + "(" * n + "1" + ")" * n + ";",
    "blocks": lambda n: "{" * n + "d0.On = 1;" + "}" * n,
    "ifs": lambda n: "if (1) " * n + "d0.On = 1;",
    "calls": lambda n: "d0.On = " + "abs(" * n + "1" + ")" * n + ";",
    "middles": lambda n: "d0.On = " + "1 ? " * n + "1" + " : 0" * n + ";",
    "pointers": lambda n: "int " + "*" * n + "p = 0; d0.On = !p;",
    "macro arguments": lambda n: "\n#define F(x) x\nd0.On = " + "F(" * (n // 2) + "1" + ")" * (n // 2) + ";",
    "conditions": lambda n: "\n#if " + "(" * n + "1" + ")" * n + "\nd0.On = 1;\n#endif\n",
    "sums": lambda n: "d0.On = 1" + " + 0" * 7 * n + ";",
    "negations": lambda n: "d0.On = " + "!!" * 3 * n + "1;",
    "alternatives": lambda n: "d0.On = " + "0 ? 0 : " * 7 * n + "1;",
}


@pytest.mark.parametrize("shape", NESTED)
def test_nesting_works_up_to_the_limit_and_is_refused_past_it(shape):
    assert effects(NESTED[shape](quotas.NESTING - 6)) == "store d0 On 1"
    assert "the limit of" in diagnose(in_main(NESTED[shape](quotas.NESTING * 4)))[0].message


def test_chains_of_else_if_and_of_cases_have_no_limit():
    chain = "".join(f"if (x == {n}) d0.On = {n}; else " for n in range(600))
    cases = "".join(f"case {n}: " for n in range(600))
    assert effects(f"int x = 599; {chain}; switch (x) {{ {cases} d1.On = 1; }}") == "store d0 On 599; store d1 On 1"


@pytest.mark.parametrize(
    "text",
    [
        doubling_macros(40) + "int x = M40 1;",
        "#define D(x) x##x\n#define E(x) D(x)\nint " + "E(" * 40 + "a" + ")" * 40 + ";",
        "int a[1000][1000][1000];",
        "int a[] = {[1000000000] = 1};",
        "".join(f"int a{n}[60000];" for n in range(20)),
        "struct { int cells[6000]; } a, b; void f(void) { a = b; b = a; }",
        ";" * (quotas.TOKENS + 1),
        "typedef int T0;" + "".join(f"typedef void (*T{n + 1})(T{n}, T{n});" for n in range(40)),
    ],
    ids=["macros", "pasting", "array", "designator", "arrays", "copies", "one line", "types"],
)
def test_input_that_describes_too_much_is_refused(text):
    assert "the limit of" in diagnose(text + "void main(void) {}")[0].message


def test_a_huge_file_is_refused():
    with pytest.raises(CompileError, match="larger than the limit"):
        decode_source(b" " * (quotas.FILE_BYTES + 1), "a.c")


def mutate(path, generator):
    lines = [[token.text for token in line] for line in lex_lines(read_source(path))]
    words = [word for line in lines for word in line]
    for _ in range(generator.randint(1, 2)):
        line = generator.choice(lines)
        place = generator.randrange(len(line) + 1)
        line[place : place + generator.randint(0, 2)] = generator.choices(words, k=generator.randint(0, 2))
    return "\n".join(" ".join(line) for line in lines)


@pytest.mark.parametrize("seed", range(4))
def test_mutated_programs_compile_or_get_an_error_with_a_place(seed):
    generator = random.Random(seed)
    programs = sorted((Path(__file__).parents[1] / "programs").glob("*.c"))
    for _ in range(50):
        text = mutate(generator.choice(programs), generator)
        try:
            lower(text, probes=True)
        except CompileError as error:
            assert error.diagnostics[0].span is not None, text
            assert any(diagnostic.severity == "error" for diagnostic in error.diagnostics), text
