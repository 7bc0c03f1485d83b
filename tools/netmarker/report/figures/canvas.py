"""The figures' common style, and a figure's way to SVG and PNG."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from PIL import Image

from netmarker.parallel import serial_blas
from netmarker.report.content import Chart, Plot
from netmarker.report.fonts import CJK, cjk_font
from netmarker.report.palette import INK

FULL_WIDTH = 7.0
"""Inches: two columns of a journal."""
DPI = 300
_STYLE = {
    # DejaVu Sans comes with matplotlib. The others are narrower, and are for viewers of the SVG that lack it.
    "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica", "sans-serif"],
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "text.color": INK,
    "xtick.labelsize": 7.5,
    "ytick.labelsize": 7.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.3,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "svg.fonttype": "none",
    "svg.hashsalt": "netmarker",
}


@contextmanager
def house_style() -> Iterator[None]:
    """Draw alike on every machine, whatever its matplotlibrc and threads."""
    with matplotlib.style.context(["default", _STYLE]), serial_blas(), warnings.catch_warnings():
        # A character that the font lacks is a box in the PNG, and stays text in the SVG.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield


class _ShownFigure(Figure):
    """One that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        png = io.BytesIO()
        with house_style():
            self.savefig(png, format="png", dpi=120)
        return png.getvalue()


def panels(
    width: float, height: float, columns: int = 1, rows: int = 1, **grid: Any
) -> tuple[Figure, list[Axes]]:
    figure = _ShownFigure((width, height), dpi=DPI, layout="constrained")
    FigureCanvasAgg(figure)
    return figure, list(figure.subplots(rows, columns, squeeze=False, **grid).ravel())


@house_style()
def text_figure(text: str) -> Figure:
    figure, (axes,) = panels(FULL_WIDTH, 0.8)
    axes.set_axis_off()
    axes.text(0, 0.5, text, va="center", wrap=True)
    return figure


def settle(figure: Figure) -> None:
    """Lay the figure out once and for all, so that labels can be placed and no format lays it out anew."""
    if engine := figure.get_layout_engine():
        # Limits are worked out lazily, and the layout does not ask for those of a hidden axis.
        for axes in figure.axes:
            axes.autoscale_view()
        engine.execute(figure)
        figure.set_layout_engine(None)


@house_style()
def drawn(plot: Plot) -> tuple[Figure, str]:
    """A figure with Chinese, Japanese or Korean text is drawn again with a font for it."""
    figure, caption = plot.draw()
    settle(figure)
    if any(CJK.search(text.get_text()) for text in figure.findobj(Text)) and (font := cjk_font()):
        fontManager.addfont(font)
        with matplotlib.rc_context({"font.family": ["sans-serif", FontProperties(fname=font).get_name()]}):
            figure, caption = plot.draw()
            settle(figure)
    return figure, caption


@house_style()
def chart(plot: Plot) -> Chart:
    (figure, caption), (name, title, _) = drawn(plot), plot
    svg, png = io.BytesIO(), io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None, "Title": title})
    # savefig would add an alpha channel, which takes time to pack here and to drop again in the PDF.
    canvas: Any = FigureCanvasAgg(figure)
    pixels, size = canvas.print_to_buffer()
    Image.frombytes("RGBA", size, pixels).convert("RGB").save(png, "png", dpi=(DPI, DPI), compress_level=3)
    width, height = figure.get_size_inches().tolist()
    return Chart(name, title, caption, svg.getvalue(), png.getvalue(), width, height)


def dot(colour: str, marker: str = "o", size: float = 6) -> Line2D:
    return Line2D([], [], ls="", marker=marker, ms=size, mfc=colour, mec=INK, mew=0.4)


def stroke(colour: str, style: str = "-", width: float = 1.6) -> Line2D:
    return Line2D([], [], color=colour, ls=style, lw=width)


def key_below(figure: Figure, entries: Sequence[tuple[Any, str]], columns: int = 3) -> None:
    """A legend under the panels, where it can cover nothing."""
    if entries:
        marks, labels = zip(*entries, strict=True)
        figure.legend(marks, labels, loc="outside lower center", ncols=columns, columnspacing=1.4)


def penalty_axis(axes: Axes) -> None:
    """A logarithmic axis of λ, with plain numbers."""
    axes.set(xscale="log", xlabel="Penalty λ")
    low, high = axes.get_xlim()
    steps = (
        (1,)
        if high / low > 300
        else (1, 3)
        if high / low > 30
        else (1, 2, 5)
        if high / low > 12
        else (1, 1.5, 2, 3, 5, 7)
    )
    axes.xaxis.set_major_locator(LogLocator(subs=steps))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.tick_params(which="minor", bottom=False)
