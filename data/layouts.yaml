# Shared-memory swizzles, matrix descriptors, tensor maps and register fragments.

evidence: none
