"""The ways in which `ic11 run` and `ic11 test` tell what happened, during a run and after it."""
