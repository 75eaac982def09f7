"""Connects tournaments."""

from tictac.cluster import tournament_messages as trn
from tictac.commands.tournaments import TournamentHandlers
from tictac.node.club_wiring import ClubParts
from tictac.tournaments.director import Director
from tictac.tournaments.founding import TournamentFounder
from tictac.tournaments.hosting import TableHost
from tictac.tournaments.pairing.pairer import Pairer


def connect(club: ClubParts, pairer: Pairer) -> Director:
    records, bus = club.records, club.matches.context.bus
    director = Director(records, club.locator.placement, pairer, club.settings.limits.tournaments)
    host = TableHost(club.matches, club.names.sessions, director)
    founder = TournamentFounder(records, club.matches.creator, club.settings)
    bus.on_prepared = host.on_prepared
    bus.on_ended.append(host.on_ended)
    club.names.kept_for = director.kept_for
    club.handlers.append(TournamentHandlers(records, founder, director))
    club.routes[trn.PrepareTable] = host.prepare
    club.responders |= {
        trn.DirectorCall: director.respond,
        trn.TableClaim: director.respond,
        trn.TableEnding: director.respond,
        trn.FindLogins: host.find_logins,
        trn.FindTables: host.find_tables,
    }
    club.on_start.append(director.watch)
    club.on_stop += [host.tasks.close, director.stop]
    return director
