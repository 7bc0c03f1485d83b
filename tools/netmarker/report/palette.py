"""Colours that stay apart under the common kinds of colour blindness.

Vermilion, blue and the groups' colours are Okabe and Ito's, and purple and green are the ends of
ColorBrewer's PRGn.
"""

CASE, CASE_PALE = "#d55e00", "#f5c6a0"
CONTROL, CONTROL_PALE = "#0072b2", "#a9d3ee"
PURPLE, GREEN = "#762a83", "#5aae61"
GROUPS = (CASE, CONTROL, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8b949e")
INK, GREY, PALE = "#1f2933", "#8b949e", "#f1f3f5"
