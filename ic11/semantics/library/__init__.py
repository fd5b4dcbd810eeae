"""The names that need no declaration. Each builtin checks its own arguments, since few take plain values."""
