"""Stepping, stopping and going back."""

from pathlib import Path

import pytest

from debugging.motions import finish
from ic11.debugging import timeline
from ic11.debugging.breakpoints import Breakpoint
from ic11_emulator import SetupError

SAMPLES = Path(__file__).parents[2] / "samples"
CALLS = """int total;
int twice(int x) {
    int y = x * 2;
    return y;
}
void main(void) {
    for (int i = 0; i < 3; i++) {
        total += twice(i) + twice(1);

        yield();
    }
    printf("total %d\\n", total);
}
"""
FOR, ADD, YIELD = "for (int i = 0; i < 3; i++) {", "total += twice(i) + twice(1);", "yield();"
TASKS = """int turns;
void blink(Device lamp, int period) {
    while (true) {
        lamp.On = !lamp.On;
        turns++;
        sleep(period);
    }
}
void once(void) {
    yield();
    turns += 100;
}
void main(void) {
    for (int i = 0; i < 2; i++) spawn(blink, pin(i), i + 1);
    spawn(once);
    while (true) yield();
}
"""
SCRIPT = """alias lamp d0
alias count r3
define LIMIT 3
start:
jal bump
s lamp Setting count
yield
j start
bump:
add count count 1
j ra
"""


def test_stepping_over_stops_once_on_each_line_and_in_no_callee(debug):
    debugger = debug(CALLS)
    assert [debugger.go("start"), *(debugger.go("step_over") for _ in range(4))] == [FOR, ADD, YIELD, FOR, ADD]
    assert (debugger["i"], debugger["total"], debugger.session.base.ticks) == ("1", "2", 2)


def test_stepping_in_and_out(debug):
    debugger = debug(CALLS).run_to(ADD)
    assert debugger.go("step_in") == "int y = x * 2;"
    assert [(frame.function, frame.origin.line) for frame in debugger.frames] == [("twice", 3), ("main", 8)]
    assert debugger.go("step_over") == "return y;"
    assert debugger.go("step_over") == YIELD, "the second call on the caller's line is stepped over too"
    debugger.run_to("int y")
    assert debugger.go("step_out") == YIELD
    assert debugger.go("step_out") == YIELD and debugger.stop.reason == "tick"


def test_stepping_back_retraces_stepping_over(debug):
    debugger = debug(CALLS)
    debugger.go("start")
    trail = []
    for _ in range(9):
        trail.append((debugger.frame.origin.line, debugger["total"], debugger.session.base.ticks))
        debugger.go("step_over")
    for expected in reversed(trail):
        debugger.go("step_back")
        assert (debugger.frame.origin.line, debugger["total"], debugger.session.base.ticks) == expected
    assert debugger.go("step_back") == FOR and debugger.stop.reason == "start"


def test_stepping_back_leaves_a_function_for_its_call(debug):
    assert debug(CALLS).run_to("int y").go("step_back") == ADD


def test_instructions_are_stepped_both_ways(debug):
    debugger = debug(CALLS).run_to(ADD)
    line = debugger.frame.line
    debugger.go("step_instruction")
    assert debugger.frame.line == line + 1
    debugger.go("step_back_instruction")
    assert debugger.frame.line == line


def test_the_run_ends_with_its_program_and_a_replay_prints_nothing(debug):
    debugger = debug(CALLS)
    debugger.go("resume")
    assert (debugger.stop.reason, debugger.printed) == ("end", ["total 12\n"])
    assert debugger.go("step_back") == "}" and debugger.printed == ["total 12\n"]


def test_a_breakpoint_moves_to_the_next_line_with_code_and_may_have_a_condition(debug):
    debugger = debug(CALLS)
    assert debugger.break_at("void main") == 7
    assert "'j'" in debugger.break_at(ADD, "j == 1")
    assert debugger.session.set_breakpoints("other.c", [Breakpoint(1)]) == ["no chip has code from this line on"]
    debugger.run_to(ADD, "i == 2 && total > 0")
    assert debugger["total"] == "6"


def test_a_condition_without_a_value_stops_and_says_why(debug):
    debugger = debug("int *p;\nvoid main(void) {\nd0.On = p != 0;\n}").run_to("d0.On", "*p == 1")
    assert "null pointer" in debugger.stop.text


def test_reversing_finds_the_last_hit_across_many_snapshots(debug, monkeypatch):
    monkeypatch.setattr(timeline, "_STEPS_BETWEEN_SNAPSHOTS", 7)
    monkeypatch.setattr(timeline, "_MOST_SNAPSHOTS", 5)
    debugger = debug(CALLS).run_to("printf")
    debugger.break_at("return y", "x == 0")
    assert debugger.go("reverse") == "return y;" and debugger.session.base.ticks == 1
    assert debugger.go("reverse") == FOR and debugger.stop.reason == "start"


def test_a_paused_reversal_leaves_the_run_where_it_was(debug):
    debugger = debug("int n;\nvoid main(void) {\nwhile (++n < 2000) {}\nd0.On = 1;\n}").run_to("d0.On")
    motion = debugger.session.reverse()
    next(motion)
    motion.close()
    assert (debugger["n"], debugger.frame.origin.line) == ("2000", 4)


def test_an_edit_stays_part_of_the_run(debug):
    debugger = debug(CALLS).run_to(YIELD)
    debugger["total"] = "100"
    debugger.go("step_over")
    assert [(debugger.go("step_back"), debugger["total"]) for _ in range(2)] == [(YIELD, "100"), (ADD, "0")]
    debugger.go("resume")
    assert debugger.printed == ["total 110\n"]


def test_a_later_edit_is_forgotten_after_an_earlier_one(debug):
    debugger = debug(CALLS).run_to(YIELD)
    debugger["total"] = "100"
    debugger.go("step_back")
    debugger["total"] = "50"
    debugger.go("resume")
    assert debugger.printed == ["total 62\n"]


def test_an_edit_is_not_blamed_on_the_program(debug):
    scenario = 'format = 2\nprogram = "a.c"\n[[expect]]\nat = 1\nthat.total = 2'
    debugger = debug({"s.toml": scenario, "a.c": CALLS}).run_to(YIELD, file="a.c")
    debugger["total"] = "9"
    debugger.go("resume")
    assert "from 0 to 2, by a.c:8" in debugger.stop.text and debugger.stop.text.endswith("from 2 to 9")


def test_a_watchpoint_stops_at_the_statement_that_changes_a_variable(debug):
    debugger = debug(CALLS)
    debugger.watch("total", "total > 2")
    assert (debugger.go("resume"), debugger.stop.text) == (ADD, "total: 2 -> 6")
    debugger.go("resume")
    assert (debugger.go("reverse"), debugger.stop.text) == (ADD, "total: 2 -> 6")


def test_a_local_is_watched_in_its_call_alone_also_after_a_replay(debug):
    debugger = debug(TASKS.replace("turns++", "period++")).run_to("lamp.On", "period == 2")
    debugger.watch("period")
    thread = debugger.stop.thread
    debugger.go("reverse")
    assert [(debugger.go("resume"), debugger.stop.text, debugger.stop.thread) for _ in range(2)] == [
        ("period++;", "period: 2 -> 3", thread),
        ("period++;", "period: 3 -> 4", thread),
    ]


def test_a_watchpoint_through_a_pointer_outlives_the_call(debug):
    debugger = debug("""struct { int a, b; } rows[2];
        void set(int *p) {
            *p = 1;
        }
        void main(void) {
            set(&rows[1].b);
            rows[1].b = 2;
        }""").run_to("*p = 1")
    debugger.watch("*p")
    debugger.go("resume")
    assert (debugger.go("resume"), debugger.stop.text) == ("rows[1].b = 2;", "rows[1].b: 1 -> 2")


def test_a_write_that_lands_after_the_tick_stops_once_at_its_line(debug):
    debugger = debug(TASKS).run_to("lamp.On")
    debugger.watch("lamp.On")
    stops = [(debugger.go("resume"), debugger.stop.text, debugger.session.base.ticks) for _ in range(2)]
    assert stops == [("lamp.On = !lamp.On;", "pin0.On: 0 -> 1", 1), ("lamp.On = !lamp.On;", "pin0.On: 1 -> 0", 3)]
    assert debugger["lamp.On"] == "1 (0 after this tick)"


def test_each_task_is_a_thread_with_its_own_locals(debug):
    debugger = debug(TASKS)
    debugger.go("next_tick")
    session = debugger.session
    assert [each.name for each in session.threads()] == ["chip", "chip: blink[0]", "chip: blink[1]", "chip: once[2]"]
    assert [session.evaluate("period", session.frames(thread)[0]).value for thread in (2, 3)] == ["1", "2"]
    assert debugger.go("step_over", 3) == "while (true) {"
    assert (debugger.stop.thread, session.base.ticks, len(session.threads())) == (3, 5, 3)
    with pytest.raises(SetupError, match="no thread 4"):
        session.frames(4)


def test_a_step_off_the_end_of_a_task_stops_in_another(debug):
    debugger = debug(TASKS).run_to("turns += 100")
    assert [debugger.go("step_over") for _ in range(2)] == ["}", "while (true) yield();"]


def test_recursion_has_a_frame_for_each_call(debug):
    debugger = debug(
        "int f(int n) {\nif (n == 0)\nreturn 1;\nreturn n * f(n - 1);\n}\nvoid main(void) { d0.On = f(3); }"
    )
    debugger.run_to("return 1")
    assert [debugger.session.evaluate("n", frame).value for frame in debugger.frames[:-1]] == ["0", "1", "2", "3"]


def test_a_fault_stops_once_and_can_be_mended(debug):
    debugger = debug("void main(void) {\nyield();\nd0.On = 1;\nd1.On = 1;\n}")
    debugger.go("next_tick")
    debugger["d0.connected"] = "false"
    assert (debugger.go("resume"), debugger.stop.reason) == ("d0.On = 1;", "fault")
    assert [debugger.go("next_tick") and debugger.stop.reason for _ in range(3)] == ["tick"] * 3
    debugger["d0.connected"] = "true"
    assert debugger.go("step_over") == "d1.On = 1;"


def test_a_false_assert_stops_and_ends_the_run(debug):
    debugger = debug("void main(void) {\nint n = 2;\nassert(n == 1);\n}")
    assert (debugger.go("resume"), debugger["n"]) == ("assert(n == 1);", "2") and "n == 1" in debugger.stop.text
    debugger.go("resume")
    assert debugger.stop.reason == "end"


def test_ic10_is_debugged_by_its_own_lines_and_names(debug):
    debugger = debug({"a.ic10": SCRIPT})
    assert debugger.go("start") == "alias lamp d0"
    debugger.run_to("add count", "count + 1 == LIMIT && lamp.Setting == 2")
    assert [frame.function for frame in debugger.frames] == ["bump", "chip"]
    assert (debugger["r3"], debugger.tree("Registers")["r3 (count)"], debugger["lamp"]) == ("2", "2", "any device")
    assert debugger.go("step_out") == "s lamp Setting count"
    assert debugger.go("step_back") == "jal bump"
    assert debugger.go("step_over") == "s lamp Setting count"
    debugger["count"] = "LIMIT * 2"
    debugger.watch("lamp.Setting")
    assert (debugger.go("resume"), debugger.stop.text) == (
        "yield",
        "lamp.Setting: 2 -> 6, by a.ic10:6: s lamp Setting count",
    )


def test_a_subroutine_that_is_left_by_a_jump_is_over(debug):
    debugger = debug({"a.ic10": "start:\nyield\njal away\nhcf\naway:\nj start"}).run_to("jal")
    assert debugger.go("step_over") == "start:" and len(debugger.frames) == 1


def test_a_sleep_is_reached_once(debug):
    debugger = debug({"a.ic10": "yield\nsleep 2\nj 0"}).run_to("sleep").run_to("sleep")
    assert debugger.session.base.ticks == 7


def test_optimised_code_has_lines_and_no_variables(debug):
    debugger = debug(
        CALLS.replace("twice(1)", "d0.Setting").replace('printf("total %d\\n", total)', "d1.On = total"), True
    )
    debugger.run_to("d1.On")
    assert [each.name for each in debugger.session.scopes(debugger.frame)] == ["Devices", "Registers", "Stack"]
    with pytest.raises(SetupError, match="does not keep 'total'"):
        debugger["total"]


def test_each_chip_is_a_thread(debug):
    debugger = debug(SAMPLES / "backup_power.toml")
    debugger.go("start")
    first, second = (each.id for each in debugger.session.threads())
    debugger.go("step_in", second)
    assert debugger.session.frames(first)[0].origin.file != debugger.frame.origin.file


def test_one_watchpoint_finds_a_wrong_transition_in_the_airlock(debug):
    """As the manual shows."""
    source, scenario = ((SAMPLES / f"airlock.{suffix}").read_text(encoding="utf-8") for suffix in ("c", "toml"))
    planted = source.replace("finish_cycle(outer_door)", "finish_cycle(inner_door)")
    debugger = debug({"airlock.toml": scenario, "airlock.c": planted})
    debugger.go("resume")
    assert debugger.stop.reason == "failure" and "habitat.pressure > 101" in debugger.stop.text
    debugger.watch("inner_door.Open")
    assert (debugger.go("reverse"), debugger.stop.text) == ("door.Open = true;", "inner_door.Open: 0 -> 1")
    assert debugger.frames[1].origin.line == 40
    assert finish(debugger.session.resume()).reason == "failure"
