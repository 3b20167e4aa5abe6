"""The sentence with which the interview's screen says what the last answer did."""

import pandas as pd

from .._utils.wording import Words, in_points, in_points_up, plain_name
from ..interview import Interview


def what_changed(interview: Interview, earlier_reach: pd.Series, words: Words) -> str:
    """Describe the last answer's effect. `earlier_reach` is what each column could do before it."""
    last = interview.answers[-1]
    if last["check"] is not None:
        return f"It counts {'for' if last['answer'] == 'fair' else 'against'} the model."
    if last["answer"] != "unfair":
        return "The model stays as it is."
    position = last.get("repeats", len(interview.answers) - 1)
    if position not in interview.complaints:
        return "Fixing that would change the model a lot, so we will ask again before we do."

    now = interview.family.reach(interview.weights).map(in_points_up)
    cut = earlier_reach.map(in_points_up) - now
    if (cut > 0).any():
        name = str(cut.idxmax())
        # Other answers may have raised it since, but "before" must mean what it does at the ending.
        first = in_points_up(interview.family.reach(interview.family.weights(()))[name])
        left = f"is worth {now[name]} at most" if now[name] else "counts for nothing"
        column = plain_name(name, words)
        could = f"a difference in {column} could put two people {first} points apart"
        return f"At the start, {could}. Now it {left}."
    high, low = map(in_points, last["probabilities"])
    allowed = min(in_points(interview.complaints[position][2]), high - low)
    return f"You saw those two {high - low} points apart. The model now keeps them within {allowed}."
