"""Lower bounds on the cost that remains."""
