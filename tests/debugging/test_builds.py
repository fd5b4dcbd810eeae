"""A build that is made to be watched does what the real one does."""

from pathlib import Path

import pytest

from debugging.motions import finish
from ic11 import Options, compile_files
from ic11.debugging.builds import debug_script, keeping_script, real_script
from ic11.debugging.snapshots import Snapshot
from ic11.diagnostics import read_source
from ic11_emulator.scenarios.scenario import lone_chip

TESTS = Path(__file__).parents[1]
PROGRAMS = sorted(TESTS.glob("programs/*.c"))
SAMPLES = sorted(path for path in TESTS.parent.glob("samples/**/*.toml") if path.name != "ic11.toml")
TICKS = 40


def keeping_everything(path, options):
    options = Options(max_lines=9999, max_bytes=999999, verify=False, host=options.host)
    real = real_script([read_source(path)], options, compile_files([path], options))
    return keeping_script(real, [*map(real.build.symbols.key_of, real.build.symbols.variables)], with_probes=True)


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
@pytest.mark.parametrize("build", ["debug", "debug-device", "keeping"])
def test_every_assertion_holds(program, build):
    options = Options(host="device" if build == "debug-device" and program.stem != "ic11_handles" else None)
    script = (
        keeping_everything(program, options) if build == "keeping" else debug_script([read_source(program)], options)
    )
    base = lone_chip(script, program).base
    chip = base.hosts[0].chip
    chip.stack = [-2000.5 - index for index in range(len(chip.stack))]
    while chip.state == "running" and base.ticks < 5000:
        base.run()
    assert any(probe.kind == "assert" for probe in script.probes.values())
    assert (chip.state, chip.fault) == ("ended", None)


def state_of(base):
    devices = {key: (each.values, each.memory, each.rules.reported()) for key, each in base.devices.items()}
    parts = {key: each.reported() for key, each in base.parts.items()}
    return repr((devices, parts, [(host.chip.line, host.chip.registers) for host in base.hosts], base.random.random()))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_repeats_itself_from_a_snapshot(debug, sample):
    session = debug(sample).session

    def run(ticks):
        for _ in range(ticks):
            assert finish(session.next_tick()).reason in ("tick", "end")
        return state_of(session.base)

    run(3)
    snapshot = Snapshot(session.run)
    first = run(TICKS)
    snapshot.restore()
    assert session.base.ticks == 3
    assert run(TICKS) == first


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_all_of_a_sample_can_be_shown(debug, sample):
    def values(items, depth):
        for item in items:
            yield item.value
            yield from values(item.children(), depth - 1) if item.children and depth else ()

    debugger = debug(sample)
    debugger.go("next_tick")
    shown = [*values(debugger.session.scopes(debugger.frame), 3)]
    assert len(shown) > 30 and [each for each in shown if each.startswith("(")] == []


def test_the_limits_are_lifted(debug):
    debugger = debug("""
        num table[2000];
        void main(void) {
            clear(db);
            for (int i = 0; i < 2000; i++) table[i] = i;
            clear(db);
            d0.Setting = table[1999];
        }""")
    assert debugger.go("resume") is None and debugger.stop.reason == "end"
    assert (debugger.session.base.ticks, debugger.session.base["d0.Setting"]) == (1, 1999)


def test_a_loop_that_waits_without_a_pause_lets_time_pass(debug):
    debugger = debug("void main(void) {\nwhile (!d0.On) d1.On = d2.On;\nd1.Setting = 1;\n}")
    for _ in range(3):
        debugger.go("next_tick")
    assert debugger.session.base.hosts[0].chip.cycles < 3 * 300
    debugger["d0.On"] = "true"
    debugger.run_to("d1.Setting")
    assert debugger.session.base.ticks == 4


def test_the_devices_are_those_that_the_real_code_suggests(debug):
    debugger = debug('Device lamp = d2;\nvoid main(void) { lamp.On = sum(all("StructureGasSensor").Pressure) > 1; }')
    assert [*debugger.session.base.devices] == ["chip", "lamp", "StructureGasSensor"]


def test_a_loop_that_counts_in_a_device_is_not_taken_for_waiting(debug):
    debugger = debug("void main(void) { d2.On = 1; while (d0.Setting < 500) { d0.Setting += 1; d2.On = d2.On > 0; } }")
    debugger.go("resume")
    assert debugger.session.base.ticks == 1
