"""A tournament, and a list of them, for `board` mode: the tables, and what to type next."""

from collections.abc import Iterator, Sequence

from tictac.drawing.tournaments import heading, tables
from tictac.drawing.tournaments.crosstables import crosstable
from tictac.drawing.tournaments.layout import DrawnTable, aligned
from tictac.drawing.words import WIDTH, pack, wrap
from tictac.protocol.tournament_forms import Tournament, TournamentInfo

USUAL_ROWS, MOST_ROWS = 20, 200
"""How many rows each table has unless `top` is given, and at most."""


def lines(form: Tournament, top: int | None = None) -> list[str]:
    most = USUAL_ROWS if top is None else min(top, MOST_ROWS)
    drawn = [tables.standings(form, WIDTH, most)]
    if form.round:
        drawn += [crosstable(form, WIDTH, most), tables.round_tables(form, form.round, WIDTH, most)]
    about = f"{heading.title(form)}: {', '.join(heading.facts(form, form.game))}"
    found = [*wrap(about), *wrap(heading.progress(form))]
    for table in drawn:
        found += _table_lines(table)
    is_cut = any(it.left_out for it in drawn) and most < MOST_ROWS
    advice = [*wrap(heading.own_situation(form)), *_advice(form, is_cut)]
    return [*found, "", *advice] if advice else found


def list_lines(infos: Sequence[TournamentInfo], after: str | None) -> list[str]:
    """A page of tournaments, and what to type. `after` leads to the next page, if any."""
    steps = [("TRN 1 new tictactoe format=swiss", "makes one"), ("HLP 1 TRN", "says more")]
    if not infos:
        return ["There are no tournaments to list.", *_commands(steps)]
    cells = {it.id: tables.list_cells(it, it.game) for it in infos[:MOST_ROWS]}
    own = [it.id for it in infos if it.entered]
    header, rows = aligned(tables.LIST_COLUMNS, cells, own, range(5), WIDTH)
    steps[:0] = [(f"TRN 1 show {infos[0].id}", "shows one")]
    steps += [(f"TRN 1 list after={after}", "lists older ones")] if after else []
    more = [f"  and {len(infos) - len(rows)} more"] if len(infos) > len(rows) else []
    return [header, *rows.values(), *more, "", *_commands(steps)]


def _table_lines(table: DrawnTable) -> list[str]:
    if not table.rows:
        return []
    more = f"  and {table.left_out:,} more" * bool(table.left_out)
    body = [table.title, table.header, *table.rows.values(), more, *wrap(table.legend)]
    return ["", *filter(None, body)]


def _advice(form: Tournament, is_cut: bool) -> list[str]:
    code = f" code={form.code}" * bool(form.code)
    steps = list(_steps(form, code))
    if is_cut:
        steps.append((f"TRN 1 show {form.id}{code} top={MOST_ROWS}", "shows more rows"))
    return _commands(steps)


def _steps(form: Tournament, code: str) -> Iterator[tuple[str, str]]:
    """The commands that the viewer may want next, each with what it does."""
    running = next((it for it in form.matches if it.phase == "playing"), None)
    if own := heading.own_table(form):
        yield f"OBS 1 {own.match}", "shows your match"
    elif running:
        yield f"OBS 1 {running.match}{code}", "watches a match"
    if heading.may_enter(form):
        yield f"TRN 1 join {form.id}{code}", "brings you back" if form.you else "enters you"
    elif heading.may_withdraw(form):
        yield f"TRN 1 leave {form.id}", "withdraws you"
    if form.organising and form.phase == "waiting":
        yield f"TRN 1 start {form.id}", "starts it now"
    elif form.organising and form.starts_in is not None:
        yield f"TRN 1 start {form.id}", "starts the next round now"
    if form.organising and form.phase == "playing":
        yield f"TRN 1 result {form.id} NO. NAME|draw|none", "corrects a result"
    if form.phase == "finished" and form.round:
        yield f"TRN 1 export {form.id} csv{code}", "gives the standings as a file"


def _commands(steps: Sequence[tuple[str, str]]) -> list[str]:
    room = max((len(command) for command, _ in steps), default=0)
    return [line for command, does in steps for line in pack([command.ljust(room), does])]
