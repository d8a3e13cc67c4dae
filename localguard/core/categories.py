"""What can be hidden, and how strictly."""

# In the order of the model's outputs.
LEARNED = ("abuse", "quarrel", "lewd", "ad", "junk", "spoiler")
# The outputs that make a line hostile.
HOSTILE = [LEARNED.index("abuse"), LEARNED.index("quarrel")]

OFF, GENTLE, BALANCED, STRICT = range(4)
LEVELS = (GENTLE, BALANCED, STRICT)
# The level of a score that reaches no threshold.
NO_LEVEL = STRICT + 1

DEFAULT_LEVELS = {
    "abuse": BALANCED,
    "quarrel": BALANCED,
    "lewd": BALANCED,
    "ad": BALANCED,
    "junk": BALANCED,
    "spoiler": OFF,
    "acrostic": BALANCED,
    "negativity": BALANCED,
    "flood": BALANCED,
    "cover": OFF,
    "rule": BALANCED,
    "repeat": BALANCED,
    "density": OFF,
}
