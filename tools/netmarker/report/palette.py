"""Colours that stay apart under the common kinds of colour blindness.

Vermilion and blue are Okabe and Ito's, and purple and green are the ends of ColorBrewer's PRGn.
"""

CASE, CASE_PALE = "#d55e00", "#f5c6a0"
CONTROL, CONTROL_PALE = "#0072b2", "#a9d3ee"
PURPLE, GREEN = "#762a83", "#5aae61"
INK, GREY, PALE = "#1f2933", "#8b949e", "#f1f3f5"
