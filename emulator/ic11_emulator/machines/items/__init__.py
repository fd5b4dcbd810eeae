"""Devices that move, make or grow items."""
