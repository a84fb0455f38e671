"""One database, SQLite or PostgreSQL, and its migrations."""
