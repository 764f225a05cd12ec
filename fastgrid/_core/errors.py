"""The exceptions that the core adds to Python's."""


class SearchLimitError(RuntimeError):
    """A search stopped at its limit, so whether there is a solution is not known."""
