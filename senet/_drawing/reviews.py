"""A review as a chart, and as a card that adds the totals and the worst moves."""

import base64
from collections.abc import Sequence

from senet._drawing import cards, chart
from senet._drawing.palette import LIGHT, Palette
from senet._narration import SIDE_NAMES
from senet._review import Review, ReviewedPly


def win_chances(review: Review, worst: Sequence[ReviewedPly], palette: Palette = LIGHT) -> str:
    values = [review.start_value, *(ply.light_value for ply in review.plies)]
    return chart.win_chances(values, review.end_value, [ply.ply for ply in worst], palette)


def totals(review: Review, names: tuple[str, str]) -> str:
    rows = [
        (names[side], f"{100 * luck:+z.1f}", f"{100 * error:.1f}", str(choices))
        for side, (luck, error, choices) in review.totals.items()
    ]
    return cards.table(("In points of win chance", "Luck", "Errors", "Choices"), rows)


def card(review: Review) -> str:
    worst = review.worst()
    # As an image, the chart outlives the cleaning that an untrusted notebook's HTML gets.
    image = base64.b64encode(win_chances(review, worst).encode()).decode()
    rows = [
        (
            f"{rank}. {SIDE_NAMES[ply.side]}",
            *map(str, (ply.ply, ply.roll, ply.move, ply.best_move)),
            f"{100 * ply.error:.1f}",
        )
        for rank, ply in enumerate(worst, 1)
    ]
    columns = "Worst moves", "Ply", "Roll", "Played", "Best", "Error"
    return cards.card(
        cards.heading("Light's chance to win, ply by ply"),
        f'<img src="data:image/svg+xml;base64,{image}" style="display:block;max-width:100%" '
        f'alt="From {review.start_value:.0%} to {review.end_value:.0%}">',
        totals(review, SIDE_NAMES),
        cards.table(columns, rows) if rows else "",
    )
