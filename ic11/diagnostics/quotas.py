"""How much input is accepted. Each limit is far above real use, and exists so that no input can hang a compile."""

FILE_BYTES = 500_000
TOKENS = 50_000
"""In one file and its headers, counting each token that a macro produces on the way, and a few for each call."""
INCLUDE_DEPTH = 64
INCLUDES = 1_000
INCLUDED_CHARACTERS = 2_000_000
NESTING = 256
"""Of brackets, statements, prefix operators, declarators and macro calls in arguments."""
OPERATOR_CHAIN = 2_000
"""The depth of one expression's tree, which a chain such as `a + b + c` also adds to."""
EXPRESSION_TOKENS = 20_000
TYPE_PARTS = 1_000
OBJECT_CELLS = 65_536
PROGRAM_CELLS = 100_000
"""In all variables and initialisers together."""
COPIED_CELLS = 10_000
"""In all uses of whole structs together. Far lower, because each such cell becomes instructions."""
FUNCTION_COPIES = 256
"""Of one function, for the kinds of `Device` and `Group` that it is called with."""
SHARED_DEVICE_PARTS = 100
"""In the operand of one `shared`, with the devices of the shared variables that it uses."""
CHIPS = 100
"""In one project."""
CHIP_FILES = 100
"""The sources of one chip of a project, and its include folders."""
CHIP_NAME = 64
PATH_CHARACTERS = 200
"""Of a path in a project file."""
TITLE_CHARACTERS = 200
"""Of an entry in the game's script library."""
SAVE_BYTES = 1_000_000_000
"""Of a save, and of its world once unpacked."""
SAVE_THINGS = 1_000_000
SAVE_THING_CHARACTERS = 500_000
"""In all that is read of one thing in a save, such as a chip's script and stack."""
LABEL_CHARACTERS = 1_000
FOLDER_ENTRIES = 20_000
"""The files and folders, of any kind, in and below a folder that `check` is given."""
SCRIPT_LINES = 1_000
"""Of a script that is checked or followed."""
JUDGED_NAMES = 200
"""The unknown prefabs of one script, and its other hashed names, that are compared with every prefab."""
ROUND_STEPS = 10_000
"""How far `check` follows a script to measure its rounds."""
REPORT_STEPS = 400_000
"""How far `--report` does."""
TASKS = 256
SPAWN_STEPS = 200_000
"""How far the start of `main` is followed to count its tasks."""
ERRORS = 20
STUDIED_INSTRUCTIONS = 10_000
"""In a larger program, `lint/` does not follow values."""
STUDY_STEPS = 200_000
"""Nor does it follow them further than this, since pointers into a large array could take cubic time."""
UNFOLDING_STEPS = 100_000
"""How far `lint/` follows the routes through a program."""
FINE_UNFOLDING_STEPS = 20_000
"""The same with every variable, which only serves to rule routes out."""
VENT_STEPS = 200_000
"""How far it then follows the vents along them, all together."""
