"""The first steps of the back end. They rewrite SSA, into operations and addresses that the chip has."""
