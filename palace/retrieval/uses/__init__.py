"""Every use of a name.

A name's uses start from every place where its word stands, so a construct that Palace doesn't understand
makes an answer less exact and never shorter. Start at `finder.py`, which accounts for each line.
`occurrences.py` reads the code around one occurrence, and `meaning.py` asks the resolver what it refers to.
"""
