"""What HLP and error messages say about each command."""

USAGE = {
    "CON": ("CON name [token=T]", "Log in. With the token from an earlier reply, resume."),
    "LSG": (
        "LSG id [game=G] [status=waiting|playing|open] [limit=N] [after=C]",
        "List matches, those with a free seat first.",
    ),
    "NEW": (
        "NEW id [game] [clock=SECONDS] [grace=SECONDS] [private=yes] [option=value]",
        "Create a match and take its first seat.",
    ),
    "ACC": ("ACC id gameid [code=C]", "Take a seat in a match."),
    "QUE": ("QUE id [game]", "Quick match: play with the next people who ask for that game."),
    "BOT": ("BOT id gameid [level=random|strong]", "Seat a bot in your match."),
    "REM": ("REM id gameid", "Offer or accept a rematch of a finished match."),
    "HIS": ("HIS id gameid [code=C] [limit=N] [after=C]", "List a match's changes."),
    "BGN": ("BGN id gameid", "Start your match before it is full."),
    "PLA": ("PLA id gameid move [key=K]", "Make a move. The move resign leaves the match."),
    "OBS": ("OBS id gameid [code=C]", "Watch a match."),
    "LEA": ("LEA id gameid", "Stop watching."),
    "MSG": ("MSG id gameid [to=NAME] text", "Talk to the others in a match, or to one."),
    "MOD": ("MOD id text|json|board", "Choose how replies are written; board draws the game."),
    "GMS": ("GMS id [family or game]", "List the games, or those of a family such as openspiel."),
    "WHO": ("WHO id [limit=N] [after=C]", "List the players who are connected."),
    "STA": ("STA id", "List the nodes and their loads."),
    "HLP": ("HLP id [verb or game]", "Explain a command or a game."),
    "PNG": ("PNG id", "Check the connection."),
    "BYE": ("BYE", "Resign every match and leave."),
}

WALKTHROUGH = (
    "CON ana logs you in as ana.",
    "MOD 1 board draws the board for you.",
    "NEW 2 creates a tic-tac-toe match and shows its gameid.",
    "A friend finds it with LSG 1, then joins with ACC 2 gameid or watches with OBS 2 gameid.",
    "Alone, BOT 3 . seats a bot.",
    "PLA 4 . 5 takes cell 5 of 1-9; the dot stands for your latest match.",
    "BYE leaves.",
    "The word after a command is any id that you like, and comes back in the reply.",
    f"HLP 1 NEW explains one of {', '.join(USAGE)}.",
)
