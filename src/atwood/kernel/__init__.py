"""The only compiled code: tables of numbers in and out, with no names, units or Python objects.

These modules are annotated Python that `atwood.native` compiles; docs/architecture.md lists what they may use.
"""
