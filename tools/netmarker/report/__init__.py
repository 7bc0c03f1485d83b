"""The report: one content, written as a page, a PDF, a workbook and figures."""
