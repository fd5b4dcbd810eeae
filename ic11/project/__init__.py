"""What `ic11 init` writes: a starter program, and what lets a C editor understand it."""
