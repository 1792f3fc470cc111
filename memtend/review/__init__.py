"""Judging memory: findings, the self-check, the review and health."""
