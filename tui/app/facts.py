"""The facts under an entry: who wrote it, when, and on what basis."""

from datetime import date, datetime

from rich.cells import cell_len
from rich.text import Text

from memtend.history.model import Blame, Confidence, Provenance, Revision, Via
from memtend.i18n import N_, _, ngettext
from memtend.review.model import SelfCheck
from memtend.store.model import Column, Entry
from tui.app.describe import basis_line, confidence_text, day, finding_lines, questions_line
from tui.app.workspace import Workspace
from widgets.paragraphs import Paragraph, joined, padded, safe

_LABELS = (N_("Who"), N_("When"), N_("Based on"), N_("Since"), N_("Invalid"), N_("Opened"))


def facts(
    workspace: Workspace,
    entry: Entry,
    blame: Blame | None,
    provenance: Provenance | None,
    check: SelfCheck | None,
    *,
    findings: bool = True,
) -> list[Paragraph]:
    """Who, when and on what basis, then the findings and the three questions."""
    width = max(cell_len(_(label)) for label in _LABELS) + 2

    def fact(label: str, *pieces: str | tuple[str, str] | Text, style: str = "muted") -> Paragraph:
        return Paragraph(joined(*pieces), safe(padded(label, width), style))

    lines = [Paragraph()]
    if mark := workspace.store.invalidity(entry):
        lines.append(
            fact(_("Invalid"), workspace.shown(f"{mark.date or ''} {mark.reason}".strip()), style="bad")
        )
    lines.append(fact(_("Who"), _who(workspace, blame, provenance)))
    lines.append(fact(_("When"), _when(entry, blame, provenance, check)))
    bases = _bases(workspace, entry, blame, provenance)
    lines.append(fact(_("Based on"), bases[0]))
    found = workspace.findings_of(entry) if findings else []
    lines += [line for finding in found[:1] for line in finding_lines(workspace, finding, full=False)]
    later = [] if check is None or entry.document.is_log else [questions_line(check)]
    extras = [fact("", basis) for basis in bases[1:]]
    if provenance and provenance.since:
        newest, more = provenance.since[0], len(provenance.since) - 1
        pieces = [(day(newest.date) + " ", "accent"), (workspace.shown(newest.title), "")]
        extras.append(fact(_("Since"), *pieces, (f" +{more}" if more else "", "muted")))
    if opened := _opened(workspace, entry):
        extras.append(fact(_("Opened"), opened))
    for extra in extras:
        extra.optional = True
    position = len(lines) - len(found[:1])
    lines[position:position] = extras
    for finding in found[1:4]:
        (line,) = finding_lines(workspace, finding, full=False)
        line.optional = True
        lines.append(line)
    return lines + later


def _person(workspace: Workspace, revision: Revision, agent: str | None, model: str | None) -> Text:
    name = (
        safe(workspace.shown(revision.author), "strong") if revision.author else safe(_("unknown"), "muted")
    )
    if agent is None:
        return name
    tool = f"{agent} ({model})" if model and model not in agent else agent
    return joined(name, (" + ", "faint"), (tool, "code"))


def _who(workspace: Workspace, blame: Blame | None, provenance: Provenance | None) -> Text:
    last = blame.last_changed if blame else None
    if provenance is None:
        return (
            _person(workspace, last, last.agent, last.model)
            if last
            else safe(_("unknown") if blame else "…", "muted")
        )
    origin, newest = provenance.origin.revision, last or provenance.versions[0].revision
    who = _person(workspace, origin, provenance.agent, provenance.model)
    if provenance.agent is None and origin.author:
        who.append(" · " + _("agent unknown"), "faint")
    if (
        len(provenance.versions) > 1
        and newest.author
        and (newest.author, newest.agent) != (origin.author, origin.agent)
    ):
        who.append_text(
            joined((" · " + _("changed by") + " ", "muted"), _person(workspace, newest, newest.agent, None))
        )
    return who


def _when(entry: Entry, blame: Blame | None, provenance: Provenance | None, check: SelfCheck | None) -> Text:
    parts = []
    last = blame.last_changed if blame else None
    if provenance is not None:
        origin = provenance.origin.revision
        if origin.date and origin.via is not Via.WORKTREE:
            label = (
                _("first seen") if origin.via is Via.SNAPSHOT else _("by") if origin.boundary else _("first")
            )
            part = joined((f"{label} ", "muted"), day(origin.date), (f" ({_age(origin.date)})", "faint"))
            if provenance.confidence is not Confidence.EXACT:
                part.append_text(joined(" ", confidence_text(provenance.confidence)))
            parts.append(part)
        newest = provenance.versions[0].revision
        last = last if last and last.commit else newest
        last = (
            None
            if parts
            and (last.commit, last.via) == (origin.commit, origin.via)
            and len(provenance.versions) == 1
            else last
        )
    if last is not None:
        is_dated = last.date and last.via is not Via.WORKTREE
        parts.append(
            joined((_("changed") + " ", "muted"), day(last.date))
            if is_dated
            else safe(_("uncommitted"), "caution")
        )
    if check and parts and not entry.document.is_log:
        checked = joined((_("checked") + " ", "muted"), day(check.last_checked))
        parts.append(checked if check.last_checked else safe(_("never checked"), "muted"))
    return safe(" · ", "faint").join(parts) if parts else safe(_("unknown") if blame else "…", "muted")


def _age(moment: datetime) -> str:
    days = max(0, (date.today() - moment.date()).days)
    if days < 60:
        return ngettext("{count} day", "{count} days", days).format(count=days) if days else _("today")
    return _("{count} months").format(count=days // 30)


def _bases(
    workspace: Workspace, entry: Entry, blame: Blame | None, provenance: Provenance | None
) -> list[Text]:
    if provenance is not None:
        lines = [basis_line(workspace, basis) for basis in provenance.basis]
    else:
        stated = entry.fields.get("source")
        lines = [joined((_("stated") + " ", "muted"), workspace.shown(stated.value))] if stated else []
        last = blame.last_changed if blame else None
        if last and last.commit:
            commit = (_("commit") + " ", "muted"), (f"{last.commit[:7]} ", "accent")
            lines.append(joined(*commit, workspace.shown(last.subject)))
    return lines or [safe(_("unknown") if blame else "…", "muted")]


def _opened(workspace: Workspace, entry: Entry) -> Text | None:
    """For an index line: when an agent last opened its document."""
    target = workspace.store.follow(entry) if workspace.store.column(entry) is Column.INDEX else None
    if target is None or target.file not in workspace.last_opened:
        return None
    if moment := workspace.last_opened[target.file]:
        return safe(day(moment))
    return safe(_("never, in the conversations on this machine: is this line too vague?"), "caution")
