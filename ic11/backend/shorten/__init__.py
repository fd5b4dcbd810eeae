"""Steps that rewrite machine code to fewer lines. The code is right with or without any of them."""
