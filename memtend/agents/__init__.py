"""The agent's side: its starting text, its log, and changes that wait for a person."""
