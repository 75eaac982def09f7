"""The SQL of ratings. Other features' queries use the function that this exports."""

from tictac.ratings.queries import endings, leaders, profiles
from tictac.ratings.queries.changes import changes_in_matches

__all__ = ["changes_in_matches", "endings", "leaders", "profiles"]
