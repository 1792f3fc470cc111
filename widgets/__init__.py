"""Reusable views. They draw what they are given and post messages."""
