"""The protocols by which editors reach ic11."""
