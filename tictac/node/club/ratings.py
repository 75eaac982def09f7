"""Connects ratings."""

from tictac.commands.ratings import RatingHandlers
from tictac.node.club_wiring import ClubParts
from tictac.ratings.subscriber import RatingSubscriber


def connect(club: ClubParts) -> None:
    context = club.matches.context
    subscriber = RatingSubscriber(club.records, context.router, context.watchdog)
    context.bus.on_ended.append(subscriber.on_ended)
    handlers = RatingHandlers(club.records, club.catalogue, club.locator.placement, context.router)
    club.handlers.append(handlers)
    club.matches.creator.on_rated = handlers.on_created
