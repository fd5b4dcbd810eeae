"""How much input is accepted. Each limit is far above real use, and exists so that no input can hang a compile."""

FILE_BYTES = 2_000_000
TOKENS = 300_000
"""In one file and its headers, counting each token that a macro produces on the way, and a few for each call."""
INCLUDE_DEPTH = 64
INCLUDES = 2_000
INCLUDED_CHARACTERS = 10_000_000
NESTING = 256
"""Of brackets, statements, prefix operators, declarators and macro calls in arguments."""
OPERATOR_CHAIN = 2_000
"""The depth of one expression's tree, which a chain such as `a + b + c` also adds to."""
EXPRESSION_TOKENS = 20_000
TYPE_PARTS = 1_000
OBJECT_CELLS = 65_536
PROGRAM_CELLS = 500_000
"""In all variables, initialisers and struct copies together."""
FUNCTION_COPIES = 256
"""Of one function, for the kinds of `Device` and `Group` that it is called with."""
ERRORS = 20
