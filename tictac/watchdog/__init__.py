"""Bounds the time that a game's rules may take in a node.

The node notes each run of rules in a page of shared memory. A monitor process looks at that page
twenty times within the limit, and acts on a run that stays there:

1. It signals the node, which raises an exception inside the rule.
2. If the rule goes on, it records in the store that the match must not be started again.
3. If the rule still goes on, it logs the node's stack and kills the node.

A thread could not do the last two, because native code may hold the interpreter's lock for ever.
"""
