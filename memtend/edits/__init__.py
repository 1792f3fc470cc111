"""Plans, and the one path that writes, undoes and commits them."""
