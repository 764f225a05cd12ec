"""Labels, the frontier and the loop."""
