"""Accounts for energy and momentum: who has done work, what has taken energy, and the impulses between bodies.

An account has a rate, which follows from the present forces and is integrated as a summary. What happens in no time,
in impacts and breaks, is booked in the account itself. Constraints are told apart by their laws, never by their kinds.
"""
