"""Enumerations for the names that every pass compares with.

In Python 3.11 the class of an `Enum` has a `__getattr__`, which makes each `Op.ADD` four times as slow as a plain
attribute, and a search a fourteenth slower. To a type checker these are still enums.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from enum import Enum as Enumeration
else:

    class _Iterable(type):
        def __iter__(cls):
            return (each for each in vars(cls).values() if type(each) is cls)

    class Enumeration(metaclass=_Iterable):
        """Each attribute in capitals becomes an instance. A tuple holds the arguments of `__init__`."""

        def __init_subclass__(cls):
            for name, value in [*vars(cls).items()]:
                if name.isupper():
                    member = cls(*value) if isinstance(value, tuple) else cls()
                    member.name = name
                    setattr(cls, name, member)

        def __repr__(self):
            return f"{type(self).__name__}.{self.name}"


__all__ = ["Enumeration"]
