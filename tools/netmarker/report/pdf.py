"""The report as a PDF, with each table's top rows."""

import io
from itertools import count
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from matplotlib import get_data_path
from reportlab import platypus, rl_config
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from netmarker.report.content import Answer, Chart, Report, Table
from netmarker.report.fonts import CJK, cjk_font
from netmarker.report.names import printable, shortened
from netmarker.report.palette import CASE, CONTROL, GREY, INK, PALE
from netmarker.report.tables import cell_text, numeric_columns, shown_rows

TOP_ROWS = 10
_MARGIN = 50
_WIDTH = A4[0] - 2 * _MARGIN - 12
_PLAIN, _BOLD, _MUTED = "DejaVuSans", "DejaVuSans-Bold", "#52606d"
_TONES = {"yes": CONTROL, "no": CASE, "neutral": GREY}


def _style(size: float, font: str = _PLAIN, **more: Any) -> ParagraphStyle:
    return ParagraphStyle(
        "", **{"fontName": font, "fontSize": size, "leading": 1.4 * size, "textColor": INK, **more}
    )


_BODY, _SMALL = _style(9, spaceAfter=5), _style(8, textColor=_MUTED, spaceAfter=5)
_HEADING = _style(14, _BOLD, spaceBefore=14, spaceAfter=6)
_TITLE = _style(9.5, _BOLD, spaceBefore=10, spaceAfter=3)


def _text(text: str, style: ParagraphStyle = _BODY) -> platypus.Paragraph:
    text = escape(printable(text))
    if CJK.search(text) and (font := cjk_font()):
        if "CJK" not in pdfmetrics.getRegisteredFontNames():
            pdfmetrics.registerFont(TTFont("CJK", font))
        text = CJK.sub(r'<font name="CJK">\g<0></font>', text)
    return platypus.Paragraph(text, style)


def pdf(report: Report) -> bytes:
    # Images need not be spelt in ASCII, which is slow and a quarter larger.
    rl_config.useA85 = 0
    for name in (_PLAIN, _BOLD):
        pdfmetrics.registerFont(TTFont(name, Path(get_data_path(), "fonts", "ttf", f"{name}.ttf")))
    story = [_text(report.subtitle, _SMALL), _text(report.title, _style(20, _BOLD, spaceAfter=12))]
    story += [part for answer in report.answers for part in (_answer(answer), platypus.Spacer(0, 7))]
    figures, tables = count(1), count(1)
    for section in report.sections:
        blocks = [[_facts(section.facts), platypus.Spacer(0, 6)]] if section.facts else []
        blocks += [[_text(note)] for note in section.notes]
        blocks += [_chart(chart, next(figures)) for chart in section.charts]
        blocks += [_table(table, next(tables)) for table in section.tables if table.headings]
        for title, lines in section.formulas.items():
            blocks.append([_text(title, _TITLE), *(_text(line, _SMALL) for line in lines)])
        blocks[0].insert(0, _text(section.title, _HEADING))
        story += map(platypus.KeepTogether, blocks)
    story.append(platypus.KeepTogether([_text("Methods", _HEADING), _text(report.methods[0])]))
    story += [*map(_text, report.methods[1:]), *(_text(work, _SMALL) for work in report.references)]
    buffer = io.BytesIO()
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), _MARGIN)
    document = platypus.SimpleDocTemplate(
        buffer,
        pagesize=A4,
        invariant=True,
        title=report.title,
        author="",
        subject=report.subtitle,
        creator="netmarker",
        initialFontName=_PLAIN,
        lang="en",
        **margins,
    )
    document.build(story, onFirstPage=_number_page, onLaterPages=_number_page)
    return buffer.getvalue()


def _number_page(canvas: Any, document: Any) -> None:
    canvas.setFont(_PLAIN, 7.5)
    canvas.setFillColor(_MUTED)
    canvas.drawCentredString(A4[0] / 2, _MARGIN / 2, str(document.page))


def _answer(answer: Answer) -> platypus.Table:
    cell = [
        _text(answer.question, _style(8.5, textColor=_MUTED)),
        _text(answer.verdict, _style(10.5, _BOLD, spaceAfter=2)),
        _text(" ".join(answer.lines), _style(8.5)),
    ]
    style = [
        ("LINEBEFORE", (0, 0), (0, 0), 3, _TONES[answer.tone], "butt"),
        ("BACKGROUND", (0, 0), (0, 0), PALE),
        ("LEFTPADDING", (0, 0), (0, 0), 10),
        ("TOPPADDING", (0, 0), (0, 0), 5),
        ("BOTTOMPADDING", (0, 0), (0, 0), 7),
    ]
    return platypus.Table([[cell]], [_WIDTH], style=style, splitInRow=1)


def _facts(facts: list[tuple[str, str]]) -> platypus.Table:
    rows = [[_text(name, _SMALL), _text(value, _style(8.5))] for name, value in facts]
    style = [("VALIGN", (0, 0), (-1, -1), "TOP"), ("LEFTPADDING", (0, 0), (-1, -1), 0)]
    return platypus.Table(rows, [130, _WIDTH - 130], style=style)


def _chart(chart: Chart, number: int) -> list[Any]:
    scale = min(0.88 * 72, 560 / chart.height)
    image = platypus.Image(io.BytesIO(chart.png), chart.width * scale, chart.height * scale, mask=None)
    return [_text(f"Figure {number}. {chart.title}", _TITLE), image, _text(chart.caption, _SMALL)]


def _table(table: Table, number: int) -> list[Any]:
    size, numeric = 7, numeric_columns(table)
    rows = [[shortened(heading, 40) for heading in table.headings.values()]]
    rows += [[shortened(cell_text(cell), 120) for cell in row] for row in shown_rows(table, TOP_ROWS)]
    wanted = [
        max(pdfmetrics.stringWidth(cell, _PLAIN if row else _BOLD, size) for row, cell in enumerate(column))
        + 9
        for column in zip(*rows, strict=True)
    ]
    # The widest columns wrap, and the rest keep their width.
    limit = max(wanted)
    while sum(min(width, limit) for width in wanted) > _WIDTH:
        limit -= 1
    widths = [min(width, limit) for width in wanted]
    spare = min((_WIDTH - sum(widths)) / len(widths), 25)
    cells = [
        [
            _text(
                cell, _style(size, _PLAIN if index else _BOLD, alignment=TA_RIGHT if is_number else TA_LEFT)
            )
            for cell, is_number in zip(row, numeric, strict=True)
        ]
        for index, row in enumerate(rows)
    ]
    every = (0, 0), (-1, -1)
    style = [
        ("LINEBELOW", (0, 0), (-1, 0), 0.6, INK),
        ("ROWBACKGROUNDS", (0, 1), (-1, -1), [None, PALE]),
        ("VALIGN", *every, "TOP"),
        *((f"{side}PADDING", *every, 4) for side in ("LEFT", "RIGHT")),
        *((f"{side}PADDING", *every, 2) for side in ("TOP", "BOTTOM")),
    ]
    more = f" These are the first {TOP_ROWS} of {len(table.rows):,} rows; see results.xlsx."
    return [
        _text(f"Table {number}. {table.title}", _TITLE),
        _text(table.caption + (more if len(table.rows) > TOP_ROWS else ""), _SMALL),
        platypus.Table(cells, [width + spare for width in widths], style=style, hAlign="LEFT"),
    ]
