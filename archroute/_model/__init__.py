"""Small value types that parse themselves.

Modules that define a NamedTuple on the routing path do not postpone annotations: NamedTuple would
compile each one, which adds several milliseconds to a first route.
"""
