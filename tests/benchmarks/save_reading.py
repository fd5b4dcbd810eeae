"""Measure the commands that read a save, on a world of 200 MB: python tests/benchmarks/save_reading.py

Of 100 things, 88 are cables, 10 are devices without a label and 2 have one. One in 500 is a housing with a chip. Each
command runs once, in a process of its own.
"""

import itertools
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from saved_worlds import CLOSING, OPENING, chip, housing, thing

BYTES = 200_000_000
SCRIPT = "".join(f"s d0 On {line % 2}\nyield\n" for line in range(50)) + "j 0"
PROGRAM = 'void main(void) { named("StructureWallLight", "Lihgt 1000").On = 1; by_id(12345678).On = 1; }'
MEASURED = """\
import sys, time
from ic11.cli import main
status = main(sys.argv[1:])
print(f"{time.process_time():.1f} s of the processor", end=", ")
try:
    import resource
    unit = 1 if sys.platform == "darwin" else 1024
    print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6:.0f} MB")
except ImportError:
    print("memory is not measured on this system")
sys.exit(status)
"""


def nested(tag, children):
    return f"<{tag}>\n" + "".join(f"        <{each}>0.25</{each}>\n" for each in children) + f"      </{tag}>\n      "


# As in a real save, most of a thing is what ic11 has no use for.
BALLAST = "".join(nested(f"{each}{kind}", "xyzw") for each in ("", "Registered") for kind in ("Position", "Rotation"))
BALLAST += nested("DamageState", [f"Damage{number}" for number in range(18)])


def things():
    for number in itertools.count(1):
        if number % 500 == 1:
            yield housing(number, f"Controller {number}", [number + 49]) + chip(10**7 + number, number, SCRIPT, [1, 2])
        elif number % 50 == 0 or number % 10 == 5:
            label = f"Light {number}" if number % 50 == 0 else ""
            yield thing(number, "StructureWallLight", label, {"OnOff": 1, "Powered": 1, "Lock": 0}, extra=BALLAST)
        else:
            yield thing(number, "StructureCableStraight", extra=BALLAST)


def generate(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
        archive.open("world.xml", "w") as file,
    ):
        size = file.write(OPENING.encode())
        for count, text in enumerate(things(), start=1):
            size += file.write(text.encode())
            if size >= BYTES:
                file.write(CLOSING.encode())
                return count
    return 0


def main():
    with tempfile.TemporaryDirectory() as folder:
        print(f"{generate(Path(folder, 'big.save')):,} things in {BYTES / 1e6:.0f} MB")
        Path(folder, "a.c").write_text(PROGRAM, encoding="utf-8")
        for command in ("import big.save", "compile a.c --save big.save"):
            start = time.perf_counter()
            words = [sys.executable, "-c", MEASURED, *command.split()]
            output = subprocess.run(words, cwd=folder, check=True, capture_output=True).stdout
            print(
                f"ic11 {command}: {time.perf_counter() - start:.1f} s by the clock, {output.splitlines()[-1].decode()}"
            )


if __name__ == "__main__":
    main()
