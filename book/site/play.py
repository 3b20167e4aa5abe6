"""Write the explorable as a folder of static files, with the Python that runs it."""

import gzip
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import fairlib
from fairlib.course.screens import PICTURES
from fairlib.explorable import Explorable
from fairlib.explorable.cast import cast
from fairlib.widgets.explorable_screen import script

HERE = Path(__file__).parent
LIBRARY = Path(fairlib.__file__).parent
# These three go together: a wheel runs only on the Pyodide for whose platform it was built.
PYODIDE = "pyodide@314.0.7"
NUMPY = "numpy==2.6.0"
PLATFORM = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
# What `import fairlib.explorable` loads.
NEEDED = [
    "__init__",
    "version",
    "rehearsal",
    "_utils/__init__",
    "_utils/migrations",
    "paper/*",
    "explorable/*",
]
DOWNLOADS = [
    "pyodide/interpreter",
    "pyodide/python_stdlib.zip",
    "numpy.zip",
    "fairlib.zip",
]  # as in worker.js


def write_play(folder: Path) -> None:
    (folder / "pyodide").mkdir(parents=True)
    fetch_pyodide(folder / "pyodide")
    fetch_numpy(folder / "numpy.zip")
    with zipfile.ZipFile(folder / "fairlib.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("cast.json", json.dumps(cast()))
        for pattern in NEEDED:
            for path in LIBRARY.glob(f"{pattern}.py"):
                archive.write(path, path.relative_to(LIBRARY.parent))
    sizes = {name: (folder / name).stat().st_size for name in DOWNLOADS}
    modules = {
        "explorable.js": script(),
        "views.js": f"export default {Explorable(cast()).views()};",
        "sizes.js": f"export default {json.dumps(sizes)};",
    }
    for name, text in modules.items():
        (folder / name).write_text(text, encoding="utf-8")
    for path in [*HERE.glob("*.js"), PICTURES / "rules.png"]:
        shutil.copy(path, folder)
    shutil.copy(HERE / "play.html", folder / "index.html")


def fetch_pyodide(folder: Path) -> None:
    """Take the runtime from npm. Its modules are named .js, since many servers know no type for .mjs."""
    with tempfile.TemporaryDirectory() as scratch:
        npm = [shutil.which("npm") or "npm", "pack", "--loglevel=error", PYODIDE]
        subprocess.run(npm, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        (package,) = Path(scratch).glob("*.tgz")
        with tarfile.open(package) as archive:
            for name in ["pyodide.mjs", "pyodide.asm.mjs", "python_stdlib.zip", "pyodide-lock.json"]:
                (folder / name.replace(".mjs", ".js")).write_bytes(
                    archive.extractfile(f"package/{name}").read()
                )
            interpreter = archive.extractfile("package/pyodide.asm.wasm").read()
    (folder / "interpreter").write_bytes(gzip.compress(interpreter, compresslevel=6))


def fetch_numpy(target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "--no-deps", "--only-binary=:all:", *PLATFORM, NUMPY], cwd=scratch, check=True)
        (wheel,) = Path(scratch).glob("*.whl")
        shutil.move(wheel, target)
