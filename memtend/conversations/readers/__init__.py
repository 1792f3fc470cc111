"""One small module for each host's transcript format."""

from memtend.conversations.readers import buddy, claude, codex, gemini, openclaw

READERS = (buddy.WORKBUDDY, buddy.CODEBUDDY, claude.READER, codex.READER, gemini.READER, openclaw.READER)
