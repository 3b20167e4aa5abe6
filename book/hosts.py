"""Where the code is, and where a chapter can be run. The Makefile passes on the repository and the commit."""

import os
import re

GITHUB = re.compile(r"(?:.*github\.com[:/])?([\w-]+/[\w.-]+?)(?:\.git)?/?")  # leaves out any password
FOUND = GITHUB.fullmatch(os.environ.get("REPOSITORY", ""))
REPOSITORY = FOUND and FOUND[1]
ADDRESS = REPOSITORY and f"https://github.com/{REPOSITORY}"
REVISION = os.environ.get("REVISION") or "main"
COLAB_BRANCH = (
    "colab-notebooks"  # Colab opens only what is on GitHub, so the workflow pushes its edition there
)


def launchers(chapter: str) -> dict[str, str]:
    """Name the hosts that can run a chapter, each with its link."""
    if not REPOSITORY:
        return {}
    return {
        "Binder": f"https://mybinder.org/v2/gh/{REPOSITORY}/{REVISION}?urlpath=lab/tree/{chapter}.ipynb",
        "Colab": f"https://colab.research.google.com/github/{REPOSITORY}/blob/{COLAB_BRANCH}/{chapter}.ipynb",
    }
