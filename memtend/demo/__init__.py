"""A sample project with real git history, to try memtend on."""
