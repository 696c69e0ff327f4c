"""Writes tuning's leaderboards and decisions as text for the terminal."""

from bot.answering.encoders import obstacles
from bot.answering.recipes import Part, Recipe, described, live_recipes
from bot.answering.resources import Runtime
from bot.quality.tuning.adoption import advice
from bot.quality.tuning.leaderboards import Leaderboard, read_leaderboard
from bot.quality.tuning.scoring import Figures, HeldOutComparison
from bot.quality.tuning.search import SearchResult
from knowledge_base.storage.database import Transaction

_HEADER = "".join(f"{name:>10}" for name in ("score", "top1", "precision", "direct", "reach", "ms"))


def of_search(result: SearchResult) -> str:
    """Describes a search: its leaderboard, and whether its winner was adopted."""
    decision = "None beat the current settings without lowering one of their figures. Nothing was changed."
    if result.winner and result.comparison:
        decision = "The winner is the first row that gains and lowers no figure.\n"
        decision += of_decision(described(result.winner), result.comparison)
    return f"Tried {result.tried} combinations.\n\n{_leaderboard(result.leaderboard, result.current)}\n\n{decision}"


def of_decision(name: str, comparison: HeldOutComparison) -> str:
    """Describes a challenger's held-out test, and why it was or was not adopted."""
    if comparison.objection:
        return f"{_compared(name, comparison)}\n\nNot adopted, because {comparison.objection}. Nothing was changed."
    return f"{_compared(name, comparison)}\n\nAdopted (p = {comparison.luck:.3f}). `loket tune --undo` goes back."


def of_settings(transaction: Transaction, runtime: Runtime) -> str:
    """Describes the live settings, and anything that keeps this process from using them."""
    live = live_recipes(transaction)
    lines = [f"Settings for {part}: {described(live.of(part))}" for part in Part]
    return "\n".join([*lines, *obstacles(runtime, live).values()])


def of_state(transaction: Transaction, runtime: Runtime) -> str:
    """Describes the live settings, the stored leaderboards and what the monitor advises."""
    live, parts = live_recipes(transaction), [of_settings(transaction, runtime)]
    parts += [
        _leaderboard(leaderboard, live.of(part))
        for part in Part
        if (leaderboard := read_leaderboard(transaction, part))
    ]
    for one in advice(transaction):
        if one.proposal:
            parts.append(f"Accuracy on {one.part} has fallen. `loket tune --accept` adopts these better settings.")
            parts.append(_compared(described(one.proposal.recipe), one.proposal.comparison))
        if one.needs_search:
            parts.append(f"The table for {one.part} has gone stale. Run `loket tune` again.")
    return "\n\n".join(parts)


def _leaderboard(leaderboard: Leaderboard, current: Recipe) -> str:
    lines = [
        f"The best for {leaderboard.part}, on half of {leaderboard.count} {leaderboard.source} "
        f"({leaderboard.at:%Y-%m-%d}):",
        _HEADER,
    ]
    for row in leaderboard.rows:
        notes = " (current)" * (row.recipe == current) + " (stale)" * row.is_stale
        lines.append(_line(row.figures, described(row.recipe) + notes))
    return "\n".join(lines)


def _compared(name: str, comparison: HeldOutComparison) -> str:
    rows = [_line(comparison.current, "current"), _line(comparison.challenger, name)]
    return "\n".join([f"On {comparison.questions} held-out questions:", _HEADER, *rows])


def _line(figures: Figures, label: str) -> str:
    return "".join(f"{value:10.1f}" for value in (figures.score, *figures.printed.values(), figures.ms)) + f"  {label}"
