-- Sleeping matches. Like additions.sql, this leaves the format's number as it is, and may run any
-- number of times.
--
-- A sleeper's head stays unclosed in tictac_matches, under an owner that is no lease. So no release
-- claims it, writes to it or prunes it. Each has an owner of its own, made from its id: with one
-- owner for all, the planner would expect every search by owner to find most of the table.

CREATE TABLE IF NOT EXISTS tictac_sleepers (
    id text COLLATE "C" PRIMARY KEY,
    game text COLLATE "C" NOT NULL,
    -- In milliseconds since 1970.
    due bigint,
    record bytea NOT NULL
);
CREATE INDEX IF NOT EXISTS tictac_sleepers_by_deadline ON tictac_sleepers (game, due)
WHERE due IS NOT NULL;

CREATE TABLE IF NOT EXISTS tictac_sleeper_names (
    id text COLLATE "C",
    name text COLLATE "C",
    invited boolean,
    PRIMARY KEY (id, name, invited)
);
CREATE INDEX IF NOT EXISTS tictac_sleepers_by_name ON tictac_sleeper_names (name, invited);

-- The rows add up to the number of sleepers. Each lease changes one of them, so that nodes seldom
-- wait for each other.
CREATE TABLE IF NOT EXISTS tictac_sleeper_counts (
    slot integer PRIMARY KEY,
    sleepers bigint NOT NULL
);

CREATE OR REPLACE FUNCTION tictac_count_sleepers(me uuid, change integer)
RETURNS void LANGUAGE sql AS $$
    INSERT INTO tictac_sleeper_counts AS counts
    SELECT get_byte(uuid_send(me), 0), change WHERE change <> 0
    ON CONFLICT (slot) DO UPDATE SET sleepers = counts.sleepers + change;
$$;

-- A numbered batch that puts matches to sleep. Returns false if the lease is fenced, or if one of
-- the matches is closed or belongs to another lease.
CREATE OR REPLACE FUNCTION tictac_sleep(
    me uuid, this_batch bigint, term interval, shaken boolean,
    ids text[], deadlines bigint[], records bytea[],
    name_ids text[], names text[], invitations boolean[]
) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    verdict text := tictac_renew(me, this_batch, term, shaken);
BEGIN
    IF verdict <> 'new' THEN
        RETURN verdict = 'retry';
    END IF;
    IF cardinality(ids) <> (
        SELECT count(*) FILTER (WHERE owner = me AND closed IS NULL)
        FROM tictac_matches WHERE id = ANY (ids))
    THEN
        RETURN false;
    END IF;
    UPDATE tictac_matches
    SET owner = encode(substr(sha256(convert_to(id, 'UTF8')), 1, 16), 'hex')::uuid
    WHERE id = ANY (ids);
    INSERT INTO tictac_sleepers
    SELECT id, (SELECT game FROM tictac_matches AS m WHERE m.id = given.id), due, record
    FROM unnest(ids, deadlines, records) AS given (id, due, record);
    INSERT INTO tictac_sleeper_names SELECT * FROM unnest(name_ids, names, invitations);
    PERFORM tictac_count_sleepers(me, cardinality(ids));
    RETURN true;
END $$;

-- A numbered batch that takes those of the matches that sleep, unless another node is taking them.
-- Returns the record of each match that it took, and NULL in the place of any other. A retry returns
-- only those NULLs. If the lease is fenced, it returns no array at all.
CREATE OR REPLACE FUNCTION tictac_wake(
    me uuid, this_batch bigint, term interval, shaken boolean, ids text[], games text[]
) RETURNS bytea[] LANGUAGE plpgsql AS $$
DECLARE
    verdict text := tictac_renew(me, this_batch, term, shaken);
    records bytea[] := array_fill(NULL::bytea, ARRAY[cardinality(ids)]);
    taken text[] := '{}';
    free tictac_sleepers;
BEGIN
    IF verdict <> 'new' THEN
        RETURN CASE WHEN verdict = 'retry' THEN records END;
    END IF;
    FOR free IN SELECT * FROM tictac_sleepers WHERE id = ANY (ids) FOR UPDATE SKIP LOCKED LOOP
        CONTINUE WHEN free.game <> ALL (games);
        taken := array_append(taken, free.id);
        records[array_position(ids, free.id)] := free.record;
    END LOOP;
    DELETE FROM tictac_sleepers WHERE id = ANY (taken);
    DELETE FROM tictac_sleeper_names WHERE id = ANY (taken);
    UPDATE tictac_matches SET owner = me, batch = this_batch WHERE id = ANY (taken);
    PERFORM tictac_count_sleepers(me, -cardinality(taken));
    RETURN records;
END $$;
