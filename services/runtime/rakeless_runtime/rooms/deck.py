"""Shuffling. A deck is a secret seed, so that it is small to store and a crash cannot redeal."""

import hashlib
from collections.abc import Iterator
from itertools import count
from random import Random

SEED_BYTES = 32


def new_seed(chance: Random) -> bytes:
    return chance.randbytes(SEED_BYTES)


def shuffled_deck(seed: bytes, size: int) -> list[int]:
    """The cards 0 to size - 1, by a Fisher-Yates shuffle whose draws come from the seed."""
    deck = list(range(size))
    draws = _bytes_from(seed)
    for last in range(size - 1, 0, -1):
        choices = last + 1
        # A byte beyond the last whole multiple would favour the low cards.
        while (draw := next(draws)) >= 256 - 256 % choices:
            pass
        pick = draw % choices
        deck[last], deck[pick] = deck[pick], deck[last]
    return deck


def _bytes_from(seed: bytes) -> Iterator[int]:
    for block in count():
        yield from hashlib.sha256(b"rakeless/deck" + seed + block.to_bytes(4)).digest()
