"""What an editor asks about C and IC10, answered in spans and offsets. It knows no protocol."""
