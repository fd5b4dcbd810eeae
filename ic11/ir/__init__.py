"""The intermediate representation: SSA with block parameters, and opcodes close to the chip's."""
