def finish(motion):
    """Drive it to its stop."""
    while True:
        try:
            next(motion)
        except StopIteration as end:
            return end.value
