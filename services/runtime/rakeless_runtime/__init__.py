"""What the services share: settings, serving, the database and the room host."""
