"""The name of a project's file. It stands alone, so that looking for one needs no TOML parser."""

PROJECT_FILE = "ic11.toml"
