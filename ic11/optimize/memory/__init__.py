"""Passes that take variables out of memory, or make what must stay there smaller.

`promote` and `globals` run with the clean-ups, since most other passes see only values. The rest are stages.
"""
