"""Code that only decides, whether with branches, selects or flags, is rewritten from what it does and not how it reads.

`table.py` lists the ways in which its comparisons can come out, and `regions.py` finds where its branches then lead.
`forms.py` draws the cheapest code for such a table, and `redraw.py` puts that in. The other passes keep the branches,
and ask the table whether an edge may go elsewhere. `bits.py` gathers outcomes in a word.
"""
