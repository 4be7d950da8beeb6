"""The stated limits on the language's input."""

MAX_LINE_LENGTH = 1_000_000  # characters; a run's record quotes a whole sketch on one line
MAX_WORDS = 2_000  # words, numbers and signs in one statement or rule
MAX_STATEMENTS = {"composition": 25_000, "sketch": 1_000}
MAX_DEPTH = 64  # operations inside one another, in a rule
MAX_LOOP_DEPTH = 8
MAX_REPEATED_WORDS = 1_000_000  # in all the turns of a block's loops
MAX_FOLLOWED = 64  # open grid points in one position
MAX_OPERATIONS = 5_000  # in a rule, once its chained comparisons are spelled out
MAX_NUMBER = 1e12
MAX_DIGITS = 50
MAX_ERRORS = 20  # reported from one file
