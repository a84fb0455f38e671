"""The `rakeless` command: the only code that knows of more than one service."""
