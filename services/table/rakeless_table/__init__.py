"""The table service: Texas Hold'em on the room host."""
