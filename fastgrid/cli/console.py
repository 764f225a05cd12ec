"""The terminal that rich draws on."""

import rich.console


class Console(rich.console.Console):
    def on_broken_pipe(self) -> None:
        """rich would exit with status 1, which means that there is no route."""
        self.quiet = True
        raise BrokenPipeError
