"""Devices that make, store or pass on electricity."""
