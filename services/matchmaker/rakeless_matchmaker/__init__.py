"""The matchmaker: which tables there are, and who goes to which."""
