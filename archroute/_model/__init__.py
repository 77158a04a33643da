"""Small frozen values, the closed sets of labels, notices and errors.

Modules that define a NamedTuple on the routing path do not postpone annotations: NamedTuple would
compile each one, which adds several milliseconds to a first route.
"""
