"""Take the pictures that stand for the screens in the book, the lectures and the README: `make pictures`."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from fairlib.course.screens import PICTURES

from .lab import chromium, jupyter_lab, press


def take(screen, name):
    screen.page.mouse.move(0, 0)
    screen.page.wait_for_timeout(1500)  # until everything has come to rest
    picture = Image.open(io.BytesIO(screen.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(PICTURES / f"{name}.png", optimize=True)


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        jupyter_lab(Path(folder), browser) as lab,
    ):
        lab.page.set_viewport_size({"width": 1440, "height": 1200})
        lab.open("04_online_fair_batch")
        screen = lab.page.locator(".frame")
        for person in (0, 1):
            screen.locator(".person").nth(person).click()
        press(screen, "Treated unfairly")
        take(screen, "rules")
        press(screen, "Hand over →")
        screen.get_by_role("button", name="Play again").wait_for()
        screen.get_by_label("Penalty C").fill("10")
        screen.get_by_role("heading", name="regret of").wait_for(state="hidden")
        screen.get_by_role("button", name="Play again").wait_for()
        take(screen, "tug")
        press(screen, "On to real applicants →")
        for batch in range(3):
            screen.locator("button.applicant").first.click()
            screen.locator("button.applicant").last.click()
            if batch < 2:
                press(screen, "Treated unfairly")
        take(screen, "applicants")
        for name, chapter in {"interview": "13_forty_questions", "twins": "15_twins"}.items():
            lab.open(chapter)
            lab.page.get_by_role("button", name="Start", exact=True).click()
            take(lab.page.locator(".fl-panel").first, name)


if __name__ == "__main__":
    main()
