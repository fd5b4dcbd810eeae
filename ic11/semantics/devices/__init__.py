"""Decides what the uses of `Device` and `Group` mean.

`access` checks each use, along with the expression that holds it. The others run in turn once the whole program is
checked: `kinds` infers how each device is addressed, `survey` holds the uses against the game's tables, and
`instances` decides which copies of each function those kinds need.
"""
