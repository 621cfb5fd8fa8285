"""Limits far above real use, so that a mistake or a hostile file is refused quickly.

A later release may raise one, and never lowers one.
"""

# Files
FILE_BYTES = 5_000_000
PACK_BYTES = 10_000_000
PICTURE_BYTES = 30_000_000
ARCHIVE_BYTES = 100_000_000
ARCHIVE_FILES = 2_000
DECK_LINES = 50_000
# Card data may unpack to so many times its size, or to so many bytes if that is more.
UNPACKED_TIMES = 200
UNPACKED_BYTES = 10_000_000
DOWNLOAD_BYTES = 10_000_000_000

# Rules, as they are written
LINE_CHARACTERS = 20_000
CONTINUED_LINES = 500
NESTING = 30
CHAIN = 200
TABLE_COLUMNS = 100
TABLE_RESULTS = 10_000
BOARD_SIDE = 26
PATTERN_FORMS = 512
WORDING_WORDS = 200
WORDING_TRIES = 100_000

# Values, and rules as they run
DICE = 1_000
SIDES = 1_000_000
EXPLOSIONS = 50
LIST_LENGTH = 1_000_000
TEXT_CHARACTERS = 1_000_000
NUMBER_DIGITS = 1_000
ROLLS_PER_TABLE_ROLL = 1_000
STEPS_PER_ANSWER = 1_000_000

# Reports
PROBLEMS = 500
SUGGESTIONS = 100
