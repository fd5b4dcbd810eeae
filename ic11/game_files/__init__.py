"""The game's own files: its folder, its script library and its saves. A plain compile imports none of this."""
