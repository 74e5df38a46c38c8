"""What lings and the human say to each other: asks, shouts and inboxes."""
