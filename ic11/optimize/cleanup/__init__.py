"""Passes that only take away. They run again after every other change, so no other pass has to tidy up."""
