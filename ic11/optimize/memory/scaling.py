"""Keeps variables multiplied by the factor that their uses apply, so that an index counts cells and not rows.

    %i = (0 or %i + 1);  %i < 9;  load (%i * 2 + @a)      becomes      %i = (0 or %i + 2);  %i < 18;  load (%i + @a)

Variables that are compared with each other change together. A value that comes in is multiplied, and one that goes out
is divided. All of that is exact for small whole numbers.
"""

from collections import Counter
from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.uses import Users, find_users
from ic11.analysis.variables import Variable, find_variables, without_steps
from ic11.ir.nodes import UNDEFINED, Constant, Function, Instruction, Literal, Parameter, Value, constant
from ic11.ir.operations import MIRRORED, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context

_LARGEST = 2**26
"""For a value and for the factor, so that their product is exact."""


class _Family(NamedTuple):
    """The values that change together, and where they meet others."""

    parameters: Variable
    members: dict[Value, None]
    linear: dict[Instruction, None]
    """Sums, remainders and comparisons. These hold as they are if all of their operands are scaled."""
    others: list[tuple[Value, Instruction]]
    """The other uses of members, but for tests against 0."""

    @property
    def inputs(self) -> list[Value]:
        values = [each.value for assignments in self.parameters.values() for each in assignments]
        values += [arg for each in self.linear for arg in each.args]
        return [each for each in dict.fromkeys(values) if each not in self.members and each is not UNDEFINED]


@define_function_pass(Switch.LEVEL)
def scale_variables(function: Function, context: Context) -> bool:
    products = [each for each in function.instructions() if _factor_of(each)]
    seeds = [root for each in products if isinstance(root := without_steps(each.args[0])[0], Parameter)]
    if not seeds:
        return False
    flow, users = ControlFlow(function), find_users(function)
    if len(flow.order) < len(function.blocks):  # Nothing is known of the values in the others.
        return False
    variables: dict[Value, Variable] = {each: variable for variable in find_variables(flow) for each in variable}
    seen: set[Value] = set()
    for seed in seeds:
        if seed in seen or seed not in variables:
            continue
        family = _gather(seed, variables, users)
        seen.update(family.members)
        ((factor, count),) = Counter(filter(None, (_factor_of(user) for _, user in family.others))).most_common(1)
        outputs = {member for member, user in family.others if _factor_of(user) != factor}
        gain = count - len(outputs) - sum(not isinstance(each, Constant) for each in family.inputs)
        subject = flow.home[seed].terminator.span, factor
        if gain > 0 and _is_exact(family, context) and context.choices.pays("scale", subject, gain):
            _apply(family, factor, flow)
            return True
    return False


def _factor_of(instruction: Instruction) -> int | None:
    match instruction:
        case Instruction(Op.MUL, (_, Constant(factor))) if factor.is_integer() and 1 < factor < _LARGEST:
            return int(factor)
    return None


def _gather(seed: Value, variables: dict[Value, Variable], users: Users) -> _Family:
    family, pending = _Family({}, {}, {}, []), [seed]
    for value in pending:
        if value in family.members:
            continue
        family.members[value] = None
        if value in variables:
            family.parameters.update(variables[value])
            pending += variables[value]
        for user in dict.fromkeys(users[value]):
            if user.op in MIRRORED:
                family.linear[user] = None
                pending += [root for arg in user.args if (root := without_steps(arg)[0]) in variables]
            elif user.op in (Op.ADD, Op.MOD) and isinstance(user.args[1], Constant):
                family.linear[user] = None
                pending.append(user)
            elif user.edges:
                pairs = (pair for edge in user.edges for pair in zip(edge.args, edge.block.parameters, strict=True))
                pending += [parameter for arg, parameter in pairs if arg is value and parameter in variables]
            elif user.op is not Op.SELECT or value in user.args[1:]:
                family.others.append((value, user))
    return family


def _is_exact(family: _Family, context: Context) -> bool:
    facts = [context.facts[each] for each in (*family.members, *family.inputs)]
    return all(
        fact.whole  # Guard: a fraction would be rounded in another way.
        and fact.is_within(-_LARGEST, _LARGEST)  # Guard: so would a large number.
        for fact in facts
    )


def _apply(family: _Family, factor: int, flow: ControlFlow) -> None:
    def derive(op: Op, value: Value) -> Value:
        """Just after the value's definition."""
        if isinstance(value, Constant):
            return constant(op.evaluate(value.value, factor))
        assert not isinstance(value, Literal)
        code, position = flow.home[value].instructions, flow.home[value].position_after(value)
        code.insert(position, Instruction(op, (value, constant(factor)), code[position].span))
        return code[position]

    scaled = {value: derive(Op.MUL, value) for value in family.inputs}
    for assignment in (each for assignments in family.parameters.values() for each in assignments):
        assignment.change(scaled.get(assignment.value, assignment.value))
    for instruction in family.linear:
        instruction.args = tuple(scaled.get(arg, arg) for arg in instruction.args)
    products: dict[Value, Value] = {user: member for member, user in family.others if _factor_of(user) == factor}
    for member, user in family.others:
        if user not in products:
            user.replace_operands({member: derive(Op.DIV, member)})
    flow.function.replace_instructions(products)
