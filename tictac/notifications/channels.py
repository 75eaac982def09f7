"""The operator's own channels, and the addresses that members may give for them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from tictac.system.errors import OperatorError

LONGEST_ADDRESS = 254
_LABEL = r"[A-Za-z0-9]+(-+[A-Za-z0-9]+)*"
# Neither form has a character that separates recipients, parameters or headers, or starts markup.
_FORMS = {
    "email": re.compile(rf"[A-Za-z0-9][\w+-]*(\.[\w+-]+)*@({_LABEL}\.)+[A-Za-z]{{2,}}", re.ASCII),
    "handle": re.compile(
        r"(?!(?i:all|channel|everyone|here|room)$)[A-Za-z0-9][\w-]{0,63}", re.ASCII
    ),
}
EXAMPLES = {"email": "ana@example.org", "handle": "ana_92"}

_placeholders = re.compile(r"\{\w*\}").findall
_is_in_parameter_name = re.compile(r"[?&][^=&]*\{").search
_start = re.compile(r"([A-Za-z][A-Za-z0-9]{0,31})://([^/?]*)").match


@dataclass(frozen=True, slots=True)
class NoticeChannel:
    """One `--notify` URL. The URL holds secrets, so only `name` may be shown."""

    name: str
    needs: str
    """`email` or `handle`, or "" for a channel that the whole club shares."""
    template: str = field(repr=False)

    def accepts(self, address: str) -> bool:
        if not self.needs:
            return not address
        return len(address) <= LONGEST_ADDRESS and bool(_FORMS[self.needs].fullmatch(address))

    def url_for(self, address: str) -> str:
        return self.template.replace(f"{{{self.needs}}}", quote(address, safe=""))


def read_channels(urls: Sequence[str]) -> dict[str, NoticeChannel]:
    """The channels, each named by its scheme, as `mailto` and `mailto-2`. Raises OperatorError."""
    channels, seen = {}, Counter[str]()
    for number, url in enumerate(map(str.strip, urls), 1):
        start, found = _start(url), _placeholders(url)
        if start is None or not url.isprintable():
            raise OperatorError(
                f"--notify number {number} is not a URL that starts as mailto:// does."
            )
        if found not in ([], ["{email}"], ["{handle}"]):
            raise OperatorError(
                f"--notify number {number} may have one placeholder: {{email}} or {{handle}}."
            )
        if _placeholders(start[2]) or _is_in_parameter_name(url):
            raise OperatorError(
                f"In --notify number {number}, the placeholder belongs in the path, or after"
                " a parameter's = sign."
            )
        seen[scheme := start[1].lower()] += 1
        name = scheme if seen[scheme] == 1 else f"{scheme}-{seen[scheme]}"
        channels[name] = NoticeChannel(name, "".join(found).strip("{}"), url)
    return channels
