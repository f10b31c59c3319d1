"""The colours of the whole report. The style sheet takes them from here, and `scheme.py` fits them to the user's."""

INK = "#1c2430"
MUTED = "#566170"
RULE = "#d5dae0"
FAINT = "#f3f5f7"
GREY = "#98a2ae"
PALE = "#c3c9d1"
POSITIVE = "#0b6aa8"
NEGATIVE = "#c4500f"

# The first eight are after Okabe and Ito, and stay apart under the common kinds of colour blindness. Four more make
# room for the months of a year. Each colour has its own shape.
_OKABE_ITO = (POSITIVE, "#e08e00", "#009e73", "#cc79a7", "#56b4e9", NEGATIVE, "#332288", "#333333")
GROUPS = (*_OKABE_ITO, "#8fb018", "#882255", "#9b5de5", "#8c6d31")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*", "<", ">", "p", "d")
# For the rows that are in no coloured group.
NEUTRAL = (GREY, PALE)
# For classes of a number, from low to high: steps along viridis, which darken steadily, in print too.
RAMP = ("#dfc920", "#90d743", "#35b779", "#21918c", "#31688e", "#443983", "#440154")
