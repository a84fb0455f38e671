"""The room host, which runs every game.

From the inside out: a `game` is pure rules; a `room` is one game's state with its members and its
outbox; a `tenure` commits and then speaks for many rooms; the `host` starts a new tenure whenever
one ends. Other services find rooms in the `directory`.
"""
