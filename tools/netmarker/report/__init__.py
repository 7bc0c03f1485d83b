"""The report as a page, a PDF, a workbook and figures, from the parts that the steps give it."""
