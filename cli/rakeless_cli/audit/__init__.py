"""Checks the books against themselves and against the rooms, from one snapshot."""
