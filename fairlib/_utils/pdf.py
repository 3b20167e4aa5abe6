"""A figure as a PDF of another size. `savefig` cannot scale one without laying it out anew."""

from contextlib import closing
from pathlib import Path

from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_pdf import Op, PdfFile, RendererPdf
from matplotlib.figure import Figure

POINTS = 72  # in an inch: a PDF's own unit


def save_as_pdf(figure: Figure, path: Path, scale: float) -> None:
    width, height = figure.get_size_inches()
    dpi = figure.dpi
    with closing(PdfFile(path, {"CreationDate": None})) as file:  # without a date, so that runs agree
        file.newPage(scale * width, scale * height)
        file.output(scale, 0, 0, scale, 0, 0, Op.concat_matrix)
        file.width, file.height = width, height  # whatever lies beyond these is not drawn
        try:
            figure.dpi = POINTS
            renderer = MixedModeRenderer(figure, width, height, dpi, RendererPdf(file, dpi, height, width))
            figure.draw(renderer)  # type: ignore[arg-type]
        finally:
            figure.dpi = dpi
        renderer.finalize()
        file.finalize()
