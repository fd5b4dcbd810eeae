"""Measure how a compile grows with its input: python tests/benchmarks/compile_scaling.py

Each shape is compiled with the size limits lifted. Time is the processor's. Memory is the peak that Python allocates,
taken in a second run because tracing slows it.
"""

import time
import tracemalloc

from ic11 import Options, compile_source

UNLIMITED = Options(max_lines=10**6, max_bytes=10**8)
SIZES = (200, 2000)


def branches(lines):
    body = (f"if (d0.Ratio > {n}) a += {n + 2};\nd1.Setting = a;\n" for n in range(lines // 2))
    return f"void main(void) {{ num a = 0; while (true) {{\n{''.join(body)}yield(); }} }}"


def functions(lines):
    definitions = (
        f"num g{n};\nnum f{n}(num x) {{\nfor (int k = 0; k < 5; k++) {{\n"
        f"if (pin(k).Pressure > x + {n}) g{n} += k;\n}}\nd0.Setting = g{n};\nreturn x * 2 + g{n};\n}}\n"
        for n in range(lines // 10)
    )
    calls = (f"x = f{n}(x);\nif (x > {n}) x = f{n}(1);\n" for n in range(lines // 10))
    return f"{''.join(definitions)}void main(void) {{ while (true) {{ num x = d0.Ratio;\n{''.join(calls)}yield(); }} }}"


def chain(lines):
    tests = (f"if (x == {n * n}) y = {n * 7 % 13}; else\n" for n in range(lines))
    return f"void main(void) {{ int x = d0.Mode, y;\n{''.join(tests)}y = 1; d0.Setting = y; }}"


def measure(source):
    start = time.process_time()
    compile_source(source, UNLIMITED)
    seconds = time.process_time() - start
    tracemalloc.start()
    compile_source(source, UNLIMITED)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{seconds:.1f} s, {peak / 1e6:.0f} MB"


if __name__ == "__main__":
    compile_source(branches(2))  # The first compile also builds the grammar.
    print("| Shape |", *(f"{size:,} lines |" for size in SIZES))
    for shape in (branches, functions, chain):
        print(f"| {shape.__name__} |", *(f"{measure(shape(size))} |" for size in SIZES))
