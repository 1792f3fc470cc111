"""`invalidate` and `revalidate`."""

import click

from memtend.edits.invalidate import plan_invalidate, plan_remove, plan_revalidate
from memtend.i18n import N_
from tui.commands.frame import Session, command, part_option


@command("invalidate", N_("Mark an entry invalid, or remove it."), writes=True)
@click.argument("entry", nargs=-1, required=True)
@click.option("--reason", required=True, help=N_("Why it no longer holds."))
@click.option("--remove", is_flag=True, help=N_("Remove it instead of marking it."))
@part_option
def invalidate(session: Session, entry: tuple[str, ...], reason: str, remove: bool, part: bool) -> int:
    entries = [session.entry(address, part) for address in entry]
    return session.write((plan_remove if remove else plan_invalidate)(session.project, entries, reason))


@command("revalidate", N_("Lift an entry's mark."), writes=True)
@click.argument("entry", nargs=-1, required=True)
@part_option
def revalidate(session: Session, entry: tuple[str, ...], part: bool) -> int:
    return session.write(
        plan_revalidate(session.project, [session.entry(address, part) for address in entry])
    )
