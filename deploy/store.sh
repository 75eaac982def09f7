# shellcheck shell=bash
# What `backup` and `restore` share: finding the store of the Compose stack in this folder.

DEPLOY=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
NODES=(a b c)
NOW=$(date -u +%Y%m%d_%H%M%S)

fail() {
    echo "$0: $1" >&2
    exit 1
}

# COMPOSE may name another command, such as docker-compose.
compose() {
    # shellcheck disable=SC2086
    (cd "$DEPLOY" && ${COMPOSE:-docker compose} "$@")
}

# Runs a command with a node's user, volumes and settings, whether or not the node is up.
beside_node() {
    compose --progress quiet run --rm --no-deps -T "$@"
}

# Takes a node, an action, and the ending of the file's name, by default that of the store.
# The script is passed in, so that this works on an image that was built before it.
sqlite_file() {
    beside_node "$1" python3 -c "$(<"$DEPLOY/sqlite_file.py")" "$2" "/data/$1.${3:-sqlite}"
}

# Whether the notes in this backup speak of records that are not in it.
lacks_records() {
    local records=("$1"/*.records.sqlite)
    [[ ! -e ${records[0]} ]] && grep -qs '"club":"[^"]' "$1"/*.keeper
}

# Sets `database` to the name of the nodes' database, and `primary` to the service that writes to
# it. With SQLite, `database` is empty.
find_store() {
    local store url='^postgres(ql)?://[^/]*/([a-z0-9_]+)(\?.*)?$'
    # shellcheck disable=SC2016
    store=$(beside_node a sh -c 'echo "${TICTAC_STORE:-sqlite}"' </dev/null)
    database=
    [[ $store != sqlite ]] || return 0
    [[ $store =~ $url && $store != *dbname=* ]] ||
        fail "TICTAC_STORE must end in /NAME, made of lower-case letters, digits and _."
    database=${BASH_REMATCH[2]}
    for primary in db1 db2 db3; do
        [[ $(sql <<<"SELECT pg_is_in_recovery()" 2>/dev/null) != f ]] || return 0
    done
    fail "no database server is up as the primary. Start the stack first."
}

sql() {
    compose exec -T "$primary" psql -XqAt --set ON_ERROR_STOP=1 "$@"
}
