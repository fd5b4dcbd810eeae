"""Copy propagation: removes parameters that always receive one value, or the same values as another parameter."""

from ic11.analysis.control_flow import ControlFlow
from ic11.ir.nodes import UNDEFINED, Address, Block, Function, Literal, Parameter, Program, Value, resolve, resolve_all
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_function_pass, define_pass
from ic11.optimize.context import Context


@define_function_pass(Switch.VARIABLES)
def propagate_copies(function: Function, context: Context) -> bool:
    if not any(block.parameters for block in function.blocks[1:]):
        return False
    flow = ControlFlow(function)
    replacements: dict[Value, Value] = {}
    count = -1
    while count != len(replacements):
        count = len(replacements)
        for block in flow.order[1:]:
            _find_copies(block, flow, replacements)
    if not replacements:
        return False
    for block in function.blocks:
        for edge in block.edges:
            pairs = zip(edge.args, edge.block.parameters, strict=True)
            edge.args = tuple([arg for arg, parameter in pairs if parameter not in replacements])
    for block in function.blocks:
        block.parameters = [parameter for parameter in block.parameters if parameter not in replacements]
    function.replace_uses(replacements)
    return True


def _find_copies(block: Block, flow: ControlFlow, replacements: dict[Value, Value]) -> None:
    twins: dict[tuple[Value | None, ...], Parameter] = {}
    for index, parameter in enumerate(block.parameters):
        if parameter in replacements:
            continue
        received = [resolve(edge.args[index], replacements) for _, edge in flow.incoming[block]]
        match [value for value in dict.fromkeys(received) if value is not parameter and value is not UNDEFINED]:
            case []:
                replacements[parameter] = UNDEFINED
            case [only] if UNDEFINED not in received or flow.is_available(only, block):
                replacements[parameter] = only  # What was never set may as well hold this.
            case _:
                twin = twins.setdefault(tuple([None if value is parameter else value for value in received]), parameter)
                if twin is not parameter:
                    replacements[parameter] = twin


@define_pass(Switch.VARIABLES)
def propagate_arguments(program: Program, context: Context) -> bool:
    """Use a literal that every caller passes, and an argument that a function returns unchanged."""
    calls = context.calls
    changed = False
    for function, sites in calls.sites.items():
        if function in calls.address_taken or not sites:
            continue
        agreed: dict[Value, Value] = {}
        for index, parameter in enumerate(function.entry.parameters, start=1):
            match list({call.args[index] for _, call in sites} - {parameter}):
                case [Address(storage)] if not storage.initial:
                    pass  # A local's address means nothing in another function.
                case [Literal() as literal]:
                    agreed[parameter] = literal
        changed |= _replace_used(function, agreed)
        returns = [block.terminator.args for block in function.blocks if block.terminator.op is Op.RETURN]
        for index, results in enumerate(zip(*returns, strict=True)):
            if len(set(results)) == 1 and results[0] in function.entry.parameters:
                position = 1 + function.entry.parameters.index(results[0])
                for caller, call in sites:
                    changed |= _replace_used(caller, {call.outputs[index]: call.args[position]})
    return changed


def _replace_used(function: Function, replacements: dict[Value, Value]) -> bool:
    used = bool(replacements) and any(
        resolve_all(each.uses(), replacements) != each.uses() for each in function.instructions()
    )
    function.replace_uses(replacements)
    return used
