"""An `asm` is one opaque piece, and what the compiler puts round it keeps out of its way."""

import math

import pytest

from ic11 import CompileError, Options, compile_source
from ic11.compiler import verify_sources
from ic11.diagnostics import Source
from ic11.validation.check import QUICK
from ic11_emulator.game.arithmetic import game_hash

COUNT = r"""int count(int n) {
    int o; asm("move %0 0\nagain:\nadd %0 %0 1\nblt %0 %1 again" : "=&r"(o) : "r"(n)); return o; }"""
TABLE = "int t[3] = {11, 22, 33};"
SHOW_TABLE = "for (int i = 0; i < d0.Setting; i++) d1.Setting = t[i];"
CROWD = ", ".join(f"v{n} = d0.Setting + {n}" for n in range(20))

# Each has what comes before `main`, the body of `main`, and what it writes when `d0.Setting` is 3.
PROGRAMS = {
    "twin endings after relative branches": (
        "",
        r"""num x = d0.Setting;
        if (x > 1) asm("brle %0 10 2\nmove %0 0" : "+r"(x)); else asm("brge %0 10 2\nmove %0 0" : "+r"(x));
        d1.Setting = x;""",
        [3],
    ),
    "a relative branch over a label and a comment": (
        "",
        r"""num x = 1; asm("jr 4\nhere:\n# nothing\nmove %0 2" : "+r"(x)); d1.Setting = x;""",
        [1],
    ),
    "a block counts as all its lines in a jump table": (
        "",
        r"""int k = (int)d0.Setting & 7; asm("""
        + r'"move r9 0\n"' * 70
        + """);
        switch (k) { case 0: d1.On = 1; break; case 1: d1.Mode = 5; break; case 2: d1.Lock = 1; break;
        case 3: d1.Setting = 9; break; case 4: d1.Open = 1; break; case 5: d1.Color = 2; break;
        case 6: d1.Activate = 1; break; case 7: d1.Volume = 3; }""",
        [9],
    ),
    "a label in an inlined function": (f"static {COUNT}", "d1.Setting = count(3); d1.Mode = count(7) * 2;", [3, 14]),
    "a label in two uses of a macro": (
        r"""#define ZERO_IF_BIG(x) asm("blt %0 5 done\nmove %0 0\ndone:" : "+r"(x))""" + "\n",
        "num a = d0.Setting, b = a * 2; ZERO_IF_BIG(a); ZERO_IF_BIG(b); d1.Setting = a; d1.Mode = b;",
        [3, 0],
    ),
    "labels named as the compiler's are": (
        "",
        r"""asm("j end\nL1:\nmain:\ns d1 Mode 8\nend:"); if (d0.Setting) d1.Setting = 1;""",
        [1],
    ),
    "a label named as a property is": ("", r"""asm("j Setting\nSetting:"); d1.Setting = d0.Setting;""", [3]),
    "a label named as a pin and a setting are": (
        "Device out = d1; volatile const num GAIN = 2;",
        r"""asm("j out\nout:\nj GAIN\nGAIN:"); out.Setting = GAIN;""",
        [2],
    ),
    "a define in an inlined function": (
        r"""void show(void) { asm("define K 4\ns d1 Setting K"); }""",
        "show(); d1.Mode = 1; show();",
        [4, 1, 4],
    ),
    "names that another block uses": (
        """void name(void) { asm("define K 4"); }""",
        """name(); asm("alias out d1"); d1.On = 1; name(); asm("s out Setting K");""",
        [1, 4],
    ),
    "an alias named as a property is": (
        "",
        r"""asm("alias Setting r9\nmove Setting 0"); d1.Setting = d0.Setting;""",
        [3],
    ),
    "an input changed through an alias": (
        "",
        r"""num x = d0.Setting; asm("alias t %0\nadd t t 1\ns d1 Setting t" :: "r"(x)); d1.Mode = x;""",
        [4, 3],
    ),
    "ra as a clobber": (
        r"""void k(void) { asm("s d1 On 1\ns d1 Lock 1\nmove ra 99" ::: "ra"); }""",
        "k(); d1.Setting = 5; k(); d1.Mode = 7; k();",
        [1, 1, 5, 1, 1, 7, 1, 1],
    ),
    "a call inside a block, with no clobber": (
        r"""void k(void) { asm("jal show\nj done\nshow:\ns d1 On 1\nj ra\ndone:"); }""",
        "k(); d1.Setting = 5; k(); d1.Mode = 7; k();",
        [1, 5, 1, 7, 1],
    ),
    "ra overwritten before a call in tail position": (
        r"""void last(void) { d1.On = 1; d1.Lock = 1; d1.Mode = 2; d1.Open = 0; }
        void k(void) { asm("move ra 99\nmove r9 0\nmove r9 0\nmove r9 0"); last(); }""",
        "k(); d1.Setting = 5; last(); k();",
        [1, 1, 2, 0, 5, 1, 1, 2, 0, 1, 1, 2, 0],
    ),
    "ra in a recursive function": (
        r"""void down(int n) { if (n) down(n - 1); asm("move ra 99"); d1.Setting = n; }""",
        "down(d0.Setting);",
        [0, 1, 2, 3],
    ),
    "ra across code that occurs twice": (
        "#define SHOW(k) { num t = d0.Setting * k; d1.Setting = t * t + 7; d1.Mode = t / 3; d1.Volume = t * 5 - 1; }\n",
        """num x; asm("move ra 99"); SHOW(1) yield(); SHOW(2) asm("move %0 ra" : "=r"(x)); d1.Setting = x;""",
        [16, 1, 14, 43, 2, 29, 99],
    ),
    "push and pop beside an array": (
        TABLE,
        r"""num x; t[1] = d0.Setting; asm("push 7\npop %0" : "=r"(x)); d1.Mode = x;""" + SHOW_TABLE,
        [7, 11, 3, 33],
    ),
    "push and pop in different blocks": (
        TABLE,
        """num x; t[1] = d0.Setting; asm("push 7");""" + SHOW_TABLE + """asm("pop %0" : "=r"(x)); d1.Mode = x;""",
        [11, 3, 33, 7],
    ),
    "push and pop beside db.memory": (
        "",
        r"""num x; db.memory[0] = 4; asm("push 7\npop %0" : "=r"(x)); d1.Setting = db.memory[0] + x;""",
        [11],
    ),
    "push and pop beside spilled values": (
        "",
        rf"""num {CROWD}; yield(); asm("push 7\npush 7\npop r9\npop r9");
        d1.Setting = {" + ".join(f"v{n}" for n in range(20))};""",
        [250],
    ),
    "pushes that fill db.memory": ("", r"""asm("push 7\npush 8"); d1.Setting = db.memory[1];""", [8]),
    "a cell by its number beside an array": (
        TABLE,
        r"""t[1] = d0.Setting; asm("poke 0 5\npoke %0 6" :: "i"(2));""" + SHOW_TABLE,
        [11, 3, 33],
    ),
    **{
        f"a cell reached with {text}": (TABLE, f't[1] = d0.Setting; asm("{text}");' + SHOW_TABLE, [11, 3, 33])
        for text in (
            r"define C 0\npoke C 5",
            'define C $0"); asm("poke C 5',
            r"define C 0\npoke C 5" + '"); asm("define C 400',
            "poke %0 5",
        )
    },
    "a shared define named as a constant is": (
        "",
        """asm("define pi 3"); asm("s d1 Mode pi"); d1.Setting = pi;""",
        [3, math.pi],
    ),
    "sp set to a number beside an array": (
        TABLE,
        r"""t[1] = d0.Setting; asm("move sp 0\npush 5\npop r9");""" + SHOW_TABLE,
        [11, 3, 33],
    ),
    "an input that the text changes": (
        "",
        r"""num n = d0.Setting, sum;
        asm("move %0 0\nmore:\nadd %0 %0 %1\nsub %1 %1 %2\nbgtz %1 more" : "=r"(sum) : "r"(n), "g"(1));
        d1.Setting = sum; d1.Mode = n;""",
        [6, 3],
    ),
    "a constant that is part of a word": (
        """#define SHOW(n) asm("s d1 Setting 1%0" :: "i"(n))\n""",
        "if (d0.Setting > 1) SHOW(2); else SHOW(5);",
        [12],
    ),
    "spaces in a string": ("", r"""asm("s  d1  Setting  HASH(\" a  b \")");""", [game_hash(" a  b ")]),
    "a sleep on the first line": ("", """asm("sleep 1"); d1.Setting = 1;""", [1]),
}
VARIANTS = {
    "O0": {"level": "0"},
    "O2": {},
    "Oz": {"level": "z"},
    "labels": {"emit_labels": True},
    "device": {"host": "device"},
}


def whole(before, body):
    return f"{before}\nvoid main(void) {{ {body} }}"


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", PROGRAMS)
def test_the_program_gives_the_right_values(name, variant, results):
    before, body, expected = PROGRAMS[name]
    assert results(whole(before, body), 3, max_lines=999, max_bytes=99999, **VARIANTS[variant]) == expected


@pytest.mark.parametrize(
    "name",
    ["a label in an inlined function", "a call inside a block, with no clobber", "push and pop beside db.memory"],
)
def test_validation_follows_a_block_to_its_end(name):
    before, body, written = PROGRAMS[name]
    _, verdict = verify_sources([Source("a.c", whole(before, body))], Options(), QUICK)
    assert verdict.troubles == []
    assert verdict.effects == QUICK.worlds * len([*written, "the end"])


@pytest.mark.parametrize(
    "text",
    [
        "move %0 r5",
        "move %0 sp",
        "move %0 rr5",
        r"here:\nmove %0 here",
        r"jal next\nnext:\nmove %0 ra",
        "pop %0",
        "get %0 db 400",
        r"move %0 1\njr -1",
        r"move %0 1\nbrgt %0 2 -9",
        "# nothing",
    ],
)
def test_what_depends_on_the_compiler_s_choices_is_not_blamed_on_it(text):
    source = whole("", f'num x; d1.On = 1; d1.Mode = 2; asm("{text}" : "=r"(x)); d1.Setting = x;')
    _, verdict = verify_sources([Source("a.c", source)], Options(), QUICK)
    assert [trouble.name for trouble in verdict.troubles] == [None]


@pytest.mark.parametrize(
    ("before", "body", "message"),
    [
        ("int t[400];", 't[(int)d0.Setting] = 1; asm("poke 300 5"); d1.On = t[(int)d0.Mode];', "cell 300 of the stack"),
        ("int t[40];", 't[(int)d0.Setting] = 1; asm("clr db"); d1.On = t[(int)d0.Mode];', "would wipe the arrays"),
        ("", 'asm("a:"); d1.On = 1; asm("a:"); asm("bdns d0 a");', "'a' would be defined twice"),
    ],
)
def test_a_block_that_cannot_be_given_room_is_refused(before, body, message):
    with pytest.raises(CompileError, match=message):
        compile_source(whole(before, body))


def test_a_cell_reached_through_an_alias_of_db(results):
    body = r"""t[1] = d0.Setting; asm("alias me db\nput me 0 5");""" + SHOW_TABLE
    assert results(whole(TABLE, body), 3, level="0") == [11, 3, 33]


def test_a_jump_between_blocks_keeps_its_label():
    compiled = compile_source(whole("", r"""asm("top:"); d1.On = 1; asm("yield\nj top");"""))
    assert compiled.text == "top:\ns d1 On 1\nyield\nj top\n"
    assert [warning.name for warning in compiled.warnings] == ["asm-jump"]
