"""Changes the live settings, goes back, and answers the monitor. The command line and the admin site call these."""

from dataclasses import dataclass, replace

from bot.answering.encoders import obstacles
from bot.answering.recipes import PREFERENCE, Part, Recipe, Recipes, live_recipes, part_of
from bot.answering.resources import Runtime
from bot.answering.signatures import Signature, are_alike
from bot.quality.tuning.leaderboards import BetterSettings, read_leaderboard, save_leaderboard
from knowledge_base.content.editing import Edit, editing
from knowledge_base.content.encoder_files import drop_encoders
from knowledge_base.content.record_stores import PREFERENCES
from knowledge_base.content.tuning import earlier_value
from knowledge_base.errors import LoketError
from knowledge_base.records import Preference
from knowledge_base.storage.database import Database, Transaction

# For the history, which staff read.
_NAMES = {Part.ENTRIES: "pencocokan pertanyaan", Part.ARTICLES: "pencarian artikel"}
_UNDONE = "Setelan dikembalikan ke yang sebelumnya"


@dataclass(frozen=True)
class Advice:
    """What the monitor advises after accuracy fell: to weigh a proposal, to search again, or both."""

    part: Part
    proposal: BetterSettings | None
    needs_search: bool


def recipe_to_beat(database: Database, runtime: Runtime, part: Part) -> Recipe:
    """Gives the live recipe. Refuses if this process lacks its encoder, and would measure the defaults instead."""
    with database.read() as transaction:
        live = live_recipes(transaction)
    if obstacle := obstacles(runtime, live).get(part):
        raise LoketError(obstacle)
    return live.of(part)


def adopt(database: Database, recipe: Recipe, *, instead_of: Recipe, tuned_with: Signature, author: str) -> None:
    """Makes a recipe live, unless the one that it was compared with no longer is. `tuned_with` is as in `Recipes`."""
    part = part_of(recipe)
    with editing(database, author=author, summary=f"Setelan baru untuk {_NAMES[part]}") as edit:
        live = live_recipes(edit.transaction)
        if live.of(part) != instead_of:
            raise LoketError("The settings were changed meanwhile, so nothing was adopted. Run `loket tune` again.")
        # The other part's settings hold only for the encoder that they were validated with.
        kept = live if are_alike(live.tuned_with, tuned_with) else Recipes()
        _put(edit, replace(kept.having(recipe), tuned_with=tuned_with).as_preference())
        if leaderboard := read_leaderboard(edit.transaction, part):
            save_leaderboard(
                edit.transaction, replace(leaderboard, proposal=None, expected=leaderboard.expected_of(recipe))
            )


def undo(database: Database, *, author: str) -> None:
    """Goes back to the settings before the last adoption that still stands."""
    with editing(database, author=author, summary=_UNDONE) as edit:
        if (earlier := earlier_value(edit.transaction, PREFERENCE, undo_summary=_UNDONE)) is None:
            raise LoketError("There is no adoption to undo.")
        _put(edit, earlier)


def reset(database: Database, *, author: str) -> None:
    """Goes back to the default settings."""
    with editing(database, author=author, summary="Setelan dikembalikan ke bawaan") as edit:
        _put(edit, "")


def advice(transaction: Transaction) -> list[Advice]:
    """Lists what the monitor asks of the admin, which is nothing while all is well."""
    live, found = live_recipes(transaction), []
    for leaderboard in filter(None, (read_leaderboard(transaction, part) for part in Part)):
        proposal = leaderboard.proposal
        if proposal and proposal.instead_of != live.of(leaderboard.part):  # the settings have changed since
            proposal = None
        if proposal or leaderboard.needs_search:
            found.append(Advice(leaderboard.part, proposal, leaderboard.needs_search))
    return found


def accept(database: Database, part: Part, *, author: str) -> None:
    """Adopts what the monitor proposes for a part."""
    with database.read() as transaction:
        leaderboard = read_leaderboard(transaction, part)
    if not (leaderboard and (proposal := leaderboard.proposal)):
        raise LoketError("There is no proposal to accept.")
    adopt(database, proposal.recipe, instead_of=proposal.instead_of, tuned_with=proposal.tuned_with, author=author)


def dismiss(database: Database, part: Part) -> None:
    """Turns down the advice. Its recipe is not proposed again before a new search; a request to search may return."""
    with database.write() as transaction:
        if leaderboard := read_leaderboard(transaction, part):
            dismissed = leaderboard.dismissed
            if leaderboard.proposal:
                dismissed += (leaderboard.proposal.recipe,)
            save_leaderboard(transaction, replace(leaderboard, proposal=None, needs_search=False, dismissed=dismissed))


def _put(edit: Edit, value: str) -> None:
    """Makes these settings live. Only their encoders stay in the database, with those that an undo would need."""
    new, old = Recipes.from_preferences({PREFERENCE: value}), live_recipes(edit.transaction)
    drop_encoders(edit.transaction, but=new.tuned_encoders | old.tuned_encoders)
    if value:
        edit.put(PREFERENCES, [Preference(PREFERENCE, value)])
    else:
        edit.remove(PREFERENCES, [PREFERENCE])
