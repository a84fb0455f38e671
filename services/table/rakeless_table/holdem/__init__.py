"""No-limit Texas Hold'em, as pure rules.

Within a hand, players are known by position: 0 sits left of the button and the last has it. At a
table they are known by seat.
"""
