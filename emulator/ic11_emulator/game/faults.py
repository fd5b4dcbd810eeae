"""The errors of the chip, under the game's names."""

_CAUSES = {
    "ChipCatchingFire": "the chip ran hcf",
    "DeviceListNull": "the housing has no data cable",
    "DeviceNotFound": "no device is there",
    "DeviceNotSlotWriteable": "the device takes no writes to its slots",
    "ExtraDefine": "the name is defined twice",
    "IncorrectArgumentCount": "the instruction has the wrong number of operands",
    "IncorrectLogicSlotType": "the slot lacks that property",
    "IncorrectLogicType": "the device lacks that property",
    "IncorrectReagentDevice": "the device has no recipes",
    "IncorrectVariable": "an operand means nothing in its position",
    "IndexOutOfRange": "the host lacks that pin",
    "InvalidInteger": "an operand is not a signed 32-bit integer",
    "InvalidPreprocessHex": "a hexadecimal literal is empty or has over 64 bits",
    "InvalidProcessBinary": "a binary literal is empty or has over 64 bits",
    "InvalidStringLength": "STR takes 1 to 6 characters",
    "InvalidStringNonAscii": "STR takes only ASCII characters",
    "JumpTagDuplicate": "the label is given twice",
    "LogicTypeIsNone": "logic type 0 is no property",
    "MemoryNotReadable": "the device has no memory to read",
    "MemoryNotWriteable": "the device has no memory to write",
    "OutOfDeviceBounds": "the pin number is out of range",
    "OutOfRegisterBounds": "the register number is outside 0 to 17",
    "PayloadOverflow": "the bit field reaches past bit 52",
    "ShiftOverflow": "an operand of a bit operation is too large",
    "ShiftUnderflow": "an operand of a bit operation is too small",
    "StackOverFlow": "the address is past the end of the memory",
    "StackUnderFlow": "the address is below 0",
    "UnhandledReagentMode": "there is no such reagent mode",
    "UnrecognisedInstruction": "there is no such instruction",
}


class Fault(Exception):
    """Why a line cannot run. `name` is the game's word for it, and `cause` is ours."""

    def __init__(self, name: str, cause: str = "") -> None:
        super().__init__(name, cause)
        self.name = name
        self.cause = cause or _CAUSES.get(name, "")

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}" if self.cause else self.name
