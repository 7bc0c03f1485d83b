"""Figures, the HTML page, the PDF and the workbook."""
