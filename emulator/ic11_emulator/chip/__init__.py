"""One chip at work. A line is decoded when it is first reached, and all that lies outside the chip is its `Bus`."""
