"""The history of one project's memory."""

from memtend.history.blame import Blamer
from memtend.history.commits import Commits
from memtend.history.model import Blame
from memtend.project import Project
from memtend.store.model import Entry


class History:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._blamers: dict[str | None, Blamer] = {}

    def blame(self, entry: Entry) -> Blame:
        head = self._project.head()
        if head not in self._blamers:
            self._blamers = {head: Blamer(self._project, head, Commits(self._project.git))}
        return self._blamers[head].blame(entry)
