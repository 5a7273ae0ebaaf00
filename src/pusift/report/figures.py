"""Rendering of a `Figure` block to SVG, PDF and PNG."""

import io
import warnings
from pathlib import Path

import matplotlib
import matplotlib.figure
from cycler import cycler
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import FigureCanvasPdf
from matplotlib.backends.backend_svg import FigureCanvasSVG

from pusift.report.blocks import Figure

# The Okabe-Ito palette. Each color has a marker and a line style, so figures work in grayscale.
COLORS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
MARKERS = ["o", "s", "^", "D", "v", "P", "X"]
_LINE_STYLES = ["-", "--", "-.", ":", "-", "--", "-."]

_RC_PARAMS = {
    "axes.prop_cycle": cycler(color=COLORS, linestyle=_LINE_STYLES),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "axes.titley": 1.0,
    "font.size": 9,
    "legend.frameon": False,
    "lines.markersize": 4,
    "pdf.fonttype": 3,  # embedding a TrueType subset takes longer than drawing the figure
    "svg.fonttype": "none",
    "svg.hashsalt": "pusift",
    "text.parse_math": False,  # dollar signs in a term or topic must not start mathtext
}


def render_figure(block: Figure, directory: Path) -> bytes:
    """Save `block` as PDF and PNG in `directory`, and return it as SVG."""
    directory.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context(_RC_PARAMS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")  # browsers use their own fonts
        figure = matplotlib.figure.Figure(block.size, layout="constrained")
        block.draw(figure)
        if engine := figure.get_layout_engine():  # run the layout once for all formats
            engine.execute(figure)
            figure.set_layout_engine(None)
        svg = io.BytesIO()
        FigureCanvasSVG(figure).print_svg(svg, metadata={"Date": None})
        pdf, png = (directory / f"{block.name}.{suffix}" for suffix in ("pdf", "png"))
        FigureCanvasPdf(figure).print_pdf(pdf, metadata={"CreationDate": None})
        figure.set_dpi(150)
        FigureCanvasAgg(figure).print_png(png, pil_kwargs={"compress_level": 1})
    return svg.getvalue()
