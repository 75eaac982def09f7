"""The queries of ratings. Other features may call the functions that are exported here."""

from tictac.ratings.queries import endings, leaders
from tictac.ratings.queries.changes import changes_in_matches, changes_of_account
from tictac.ratings.queries.profiles import profile_of

__all__ = ["changes_in_matches", "changes_of_account", "endings", "leaders", "profile_of"]
