"""The main screen: four panes, and the selected entry with its history."""
