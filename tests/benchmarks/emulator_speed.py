"""Measure the emulator: python tests/benchmarks/emulator_speed.py

Times are of the processor, and each is the best of several runs, so that other work on the machine matters less.
"""

import platform
import time
import tracemalloc
from pathlib import Path

from ic11.cli.programs import ProgramLoader
from ic11.options import Options
from ic11_emulator import Base
from ic11_emulator.game.arithmetic import CONDITIONS, OPERATIONS
from ic11_emulator.scenarios.scenario import read_scenario

SAMPLES = Path(__file__).parents[2] / "samples"
HOUR = 7200
LOOP = "add r0 r0 1\nmul r1 r0 3\nsub r2 r1 r0\ndiv r3 r2 7\nslt r4 r3 r2\nadd r5 r5 r4\nmax r6 r3 r5\nbgt r0 0 0"


def best_time(prepare, repeats=5):
    """The least time that the function returned by `prepare` takes."""
    times = []
    for _ in range(repeats):
        work = prepare()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def parse_and_dispatch(text, count):
    """The plainest interpreter: it splits each line and reads each operand whenever the line runs."""
    lines, registers, line = text.split("\n"), [0.0] * 18, 0

    def value(token):
        return registers[int(token[1:])] if token[0] == "r" else float(token)

    for _ in range(count):
        mnemonic, *operands = lines[line].partition("#")[0].split()
        line += 1
        if mnemonic in OPERATIONS:
            registers[int(operands[0][1:])] = OPERATIONS[mnemonic](*map(value, operands[1:]))
        elif CONDITIONS[mnemonic[1:]](*map(value, operands[:-1])):
            line = int(operands[-1])
    return registers


def arithmetic_loop(ticks):
    base = Base()
    chip = base.add_chip(LOOP).chip
    return lambda: base.run(ticks) or chip.registers


def sample(path, ticks):
    scenario = read_scenario(path, ProgramLoader(Options(), exact=True))

    def work():
        for _ in range(ticks):
            scenario.step()

    return work


def peak_memory(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    print(f"{platform.python_implementation()} {platform.python_version()} on {platform.machine()}")
    assert arithmetic_loop(10)() == parse_and_dispatch(LOOP, 1280)
    ours = 128 * 10_000 / best_time(lambda: arithmetic_loop(10_000))
    plain = 200_000 / best_time(lambda: lambda: parse_and_dispatch(LOOP, 200_000))
    print(f"arithmetic loop: {ours / 1e6:.1f} million instructions a second, {ours / plain:.1f} times a plain loop")

    for path in (SAMPLES / f"{name}.toml" for name in ("thermostat", "airlock", "backup_power")):
        hour, ten = (best_time(lambda ticks=ticks, path=path: sample(path, ticks), 3) for ticks in (HOUR, 10 * HOUR))
        small, large = (peak_memory(sample(path, ticks)) / 1000 for ticks in (HOUR, 10 * HOUR))
        print(f"{path.name}: an hour {hour:.2f} s, {small:.0f} kB; ten hours {ten:.2f} s, {large:.0f} kB")


if __name__ == "__main__":
    main()
