"""Questions about the IR. An answer is a snapshot: ask again after changing what it depends on."""
