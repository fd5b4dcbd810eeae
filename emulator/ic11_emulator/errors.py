"""The error for a mistake in what a user describes, as opposed to a `Fault` of a program on a chip."""


class SetupError(ValueError):
    """A base, a place, a value or a scenario that makes no sense. The message says which, and why."""
