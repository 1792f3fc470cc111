"""Everything at the terminal: the app and the subcommands."""
