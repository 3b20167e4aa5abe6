"""A picture of each screen, for the pages on which it cannot run. `make pictures` takes them again."""

from importlib.resources import files
from pathlib import Path

PICTURES = Path(str(files("fairlib.course") / "pictures"))
STAGES = {  # of the explorable
    "rules": "A complaint about two of five applicants becomes two fake examples, and moves the policy",
    "tug": "A simulated auditor holds the policy near the fair region, beside its complaints and regret",
    "applicants": "Ten applicants with their chances of a loan, of whom two are being compared",
}
SCREENS = STAGES | {
    "interview": "The interview shows two defendants with their chances, and asks whether the gap is fair",
    "twins": "The interview shows a person and a twin who differs in one column, and asks if the gap is fair",
}


def picture_of(screen: str, address: str, advice: str) -> str:
    """Write a screen's picture as HTML. The site's script puts the explorable in the place of a stage's."""
    stage = f' data-stage="{screen}"' if screen in STAGES else ""
    picture = f'<img src="{address}" alt="{SCREENS[screen]}">'
    return f'<div class="fl-live"{stage}><p class="fl-run">{advice}</p>{picture}</div>'
