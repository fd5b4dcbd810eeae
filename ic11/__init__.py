"""A C compiler for the IC10 chips of Stationeers."""
