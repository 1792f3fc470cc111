"""The top line of the main screen."""

from collections import Counter

from rich.text import Text

from memtend.i18n import _, ngettext
from memtend.review.model import Level
from tui.app.describe import LEVEL_SIGNS
from tui.app.workspace import Workspace
from widgets.paragraphs import joined, safe


def heading(workspace: Workspace) -> tuple[Text, Text]:
    """The project on the left, and how its memory stands on the right."""
    standing = workspace.standing
    left = joined(
        ("memtend", "key"), "  ", (workspace.project.root.name, "strong"), (f"  {standing.branch}", "muted")
    )
    levels = Counter(finding.level for finding in workspace.findings or ())
    names = {
        Level.ERROR: ngettext("{count} error", "{count} errors", levels[Level.ERROR]),
        Level.WARNING: ngettext("{count} warning", "{count} warnings", levels[Level.WARNING]),
    }
    counts = [
        joined(LEVEL_SIGNS[level], " ", (name.format(count=levels[level]), "muted"))
        for level, name in names.items()
        if levels[level]
    ]
    if standing.checks:
        total = standing.assets + standing.liabilities
        assets = _("{assets} of {total} are assets").format(assets=standing.assets, total=total)
        counts.append(joined(("✓ ", "good"), (assets, "muted")))
    if skipped := len(workspace.store.problems):
        counts.insert(0, safe(_("{count} skipped").format(count=skipped), "caution"))
    return left, joined(*(joined("   ", count) for count in counts))
