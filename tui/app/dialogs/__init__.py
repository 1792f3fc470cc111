"""Dialogs. Each one that writes shows its diff first."""
