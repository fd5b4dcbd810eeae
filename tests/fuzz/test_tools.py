"""The parts of the fuzzer that need no gcc."""

import pytest

from fuzz.census import FEATURES, features_of
from fuzz.configurations import Configuration
from fuzz.generator import generate
from fuzz.generator.values import Risky, Value, binary, literal
from fuzz.reducer import reduce


def test_a_seed_always_gives_the_same_program():
    assert generate(7) == generate(7) != generate(8)


def test_the_generator_writes_every_feature():
    assert {feature for seed in range(300) for feature in features_of(generate(seed))} == set(FEATURES)
    assert features_of("void main(void) { d0.On = 1; }") == []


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
