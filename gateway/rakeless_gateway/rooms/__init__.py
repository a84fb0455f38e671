"""Carries commands to rooms and updates back, over one link to each room host."""
