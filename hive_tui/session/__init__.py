"""What a ling is told when it starts, and what is kept when it ends."""
