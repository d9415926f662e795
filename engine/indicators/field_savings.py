"""What geese save, as computed from their photographed spacings. It stands beside our figures."""

FIELD_SAVINGS = {
    "Canada geese (Hainsworth 1987)": 0.36,
    "Greylag geese (Speakman and Banks 1998)": 0.27,
    "Pink-footed geese (Cutts and Speakman 1994)": 0.14,
}
FIELD_RANGE = f"{min(FIELD_SAVINGS.values()):.0%} to {max(FIELD_SAVINGS.values()):.0%}"
DRAG_CAVEAT = (
    "Drag saved is a ceiling (rigid wings, wakes that never decay); estimates from "
    f"the photographed spacings of geese are {FIELD_RANGE}."
)
