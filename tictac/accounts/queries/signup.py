"""Making an account."""

from sqlalchemy import delete, insert, select, update

from tictac.accounts import requests as rq
from tictac.accounts.queries import guesses
from tictac.accounts.queries.logins import verdict_on
from tictac.accounts.queries.members import add_device, note_change, require_unbanned
from tictac.accounts.tables import accounts, former_ids, invitations
from tictac.protocol.look_alikes import shape
from tictac.protocol.names import fold
from tictac.store.records.request import RefusalError
from tictac.store.records.transaction import Transaction, answers


@answers
def check_signup(tx: Transaction, request: rq.CheckSignup) -> None:
    name = fold(request.name)
    require_unbanned(tx, name)
    alike = (accounts.c.folded == name) | (accounts.c.shape == shape(request.name))
    if (other := tx.row(select(accounts).where(alike))) is not None:
        how = "is registered" if other.folded == name else f"looks like the member {other.name}"
        raise RefusalError(f"The name {request.name} {how}. Pick another.", "name_taken")
    if tx.row(select(former_ids).where(former_ids.c.id == request.player)):
        raise RefusalError("That was the login of a deleted account. Log in afresh.", "forbidden")
    is_valid = (invitations.c.code == request.invite) & (invitations.c.expires > tx.now)
    if request.invite is not None and tx.row(select(invitations).where(is_valid)) is None:
        raise RefusalError("That invitation code is wrong, used up or too old.", "forbidden")
    if request.address:
        limit = {f"new {request.address}": guesses.SIGNUPS}
        guesses.check_limits(tx, limit, "Too many accounts have been made from your address.")


@answers
def create_account(tx: Transaction, request: rq.CreateAccount) -> rq.LoginVerdict:
    signup, name = request.signup, fold(request.signup.name)
    check_signup(tx, signup)
    if signup.address:
        guesses.count(tx, f"new {signup.address}")
    if signup.invite is not None:
        used = update(invitations).where(invitations.c.code == signup.invite)
        tx.run(used.values(uses=invitations.c.uses - 1))
        tx.run(delete(invitations).where(invitations.c.uses <= 0))
    names = {"name": signup.name, "folded": name, "shape": shape(signup.name)}
    login = {"password": request.password, "bot": not request.password}
    tx.run(insert(accounts).values(id=signup.player, created=tx.now, **names, **login))
    add_device(tx, signup.player, name, request.device)
    note_change(tx, name)
    return verdict_on(tx, name, request.device.id)
