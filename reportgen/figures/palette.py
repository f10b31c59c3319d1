"""The colours of the whole report. The style sheet takes them from here."""

INK = "#1c2430"
MUTED = "#566170"
RULE = "#d5dae0"
FAINT = "#f3f5f7"
GREY = "#98a2ae"
POSITIVE = "#0b6aa8"
NEGATIVE = "#c4500f"

# After Okabe and Ito, whose colours stay apart under the common kinds of colour blindness.
GROUPS = (POSITIVE, "#e08e00", "#009e73", "#cc79a7", "#56b4e9", NEGATIVE, "#332288", "#333333")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")


def tint(r: float) -> str:
    """The background for a correlation, light enough for dark text."""
    full = POSITIVE if r >= 0 else NEGATIVE
    strength = 0.62 * abs(r) ** 1.3
    return "#" + "".join(f"{round(255 + (int(full[at : at + 2], 16) - 255) * strength):02x}" for at in (1, 3, 5))
