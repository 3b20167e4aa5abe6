"""Add to a built book all that makes it the site: the lectures, the explorable and the sliders' pictures."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from hosts import ADDRESS, REVISION
from play import write_play
from sliders import cells_up_to_sliders, write_sliders

from fairlib.course.editions import for_students
from fairlib.course.runner import course_notebooks
from fairlib.course.slides import write_slides

INSTALL = '''\
# Run this cell first. It installs the course. The package called fairlib on PyPI is somebody else's.
%pip install --quiet "metric-free-fairness @ git+{address}@{revision}"'''


def write_colab_edition(folder: Path) -> None:
    """Colab fetches one notebook and nothing around it, so each begins by installing the project."""
    folder.mkdir(parents=True)
    for path in course_notebooks():
        notebook = for_students(nbformat.read(path, 4))
        notebook.cells.insert(
            1, nbformat.v4.new_code_cell(INSTALL.format(address=ADDRESS, revision=REVISION))
        )
        nbformat.write(notebook, folder / path.name)


def main(site: Path) -> None:
    write_play(site / "play")
    write_slides(site / "lectures", live="../play/live.js")
    chapters = [path for path in course_notebooks() if cells_up_to_sliders(path)]
    with ProcessPoolExecutor() as pool:
        list(pool.map(write_sliders, chapters, [site / "sliders"] * len(chapters)))
    if ADDRESS:
        write_colab_edition(site / "colab/notebooks")
    else:
        print(
            "There are no buttons for Binder and Colab. For those, add REPOSITORY=owner/name, as on GitHub."
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
