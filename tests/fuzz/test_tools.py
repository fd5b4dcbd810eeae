"""The parts of the fuzzer that need no gcc."""

import math

import pytest

from fuzz import readings
from fuzz.census import FEATURES, features_of
from fuzz.configurations import Configuration
from fuzz.generator import generate
from fuzz.generator.values import Risky, Value, binary, literal
from fuzz.reducer import reduce
from ic11_emulator.game.properties import is_finite


def test_a_seed_always_gives_the_same_program():
    assert generate(7) == generate(7) != generate(8)


def test_the_generator_writes_every_feature():
    missing = set(FEATURES)
    for seed in range(1000):
        missing -= set(features_of(generate(seed, has_tasks_or_tables=seed % 2 == 1)))
        if not missing:
            break
    assert not missing
    assert features_of("void main(void) { d0.On = 1; }") == []


@pytest.mark.parametrize(("pools", "in_slot"), [(readings.PROPERTIES, False), (readings.SLOT_PROPERTIES, True)])
def test_a_reading_may_be_nan_wherever_the_language_allows(pools, in_slot):
    finite = {name for name, pool in pools.items() if not any(map(math.isnan, pool))}
    assert finite == {name for name in pools if is_finite(name, None, in_slot=in_slot)}


@pytest.mark.parametrize(("symbol", "right"), [("*", literal(2**30)), ("/", literal(0)), ("<<", literal(-1))])
def test_an_operation_that_might_be_undefined_is_refused(symbol, right):
    with pytest.raises(Risky):
        binary(Value("x", True, -(2**30), 2**30), symbol, right)


@pytest.mark.parametrize(
    "configuration",
    [Configuration("0", "device"), Configuration("z", "housing", ("--no-var-opt", "--emit-labels"), overruling=0)],
)
def test_a_saved_failure_names_its_configuration(configuration):
    assert Configuration.parse(f"// seed 4, {configuration}: wrong effect") == configuration


def test_the_reducer_keeps_only_what_matters():
    source = """
        int unused = 4;
        void main(void) {
            d0.On = 1;
            if (d0.Pressure > 3) {
                d1.Setting = min(7 + sqrt(d0.Ratio), 12) * 2;
            } else {
                yield();
            }
        }
    """
    reduced = reduce(source, lambda text: all(part in text for part in ("main(void) {", "d1.Setting =", "sqrt(")), 60)
    assert reduced == "void main(void) {\n    d1.Setting = sqrt(1);\n}\n"
