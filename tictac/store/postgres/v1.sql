-- Format 1. Once released, a script never changes: the next format gets a script of its own.

CREATE TABLE tictac_format (version integer PRIMARY KEY);
INSERT INTO tictac_format VALUES (0);

-- One lease for each start of a node. All times are by the database's clock.
CREATE TABLE tictac_leases (
    id uuid PRIMARY KEY,
    node text NOT NULL,
    batch bigint NOT NULL DEFAULT 0,
    expires timestamptz NOT NULL,
    -- The time since which the lease's holder has reached the database without a break.
    steady timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- When the lease was revoked. This is never cleared, and a fenced lease can never write again.
    fenced timestamptz,
    -- For a fenced lease: how many unclosed matches it had when the first share was claimed, and
    -- which leases have claimed a share.
    orphans integer,
    heirs uuid[] NOT NULL DEFAULT '{}'
);

CREATE TABLE tictac_matches (
    id text COLLATE "C" PRIMARY KEY,
    game text NOT NULL,
    chapter integer NOT NULL,
    parts integer NOT NULL,
    closed timestamptz,
    owner uuid NOT NULL,
    -- The owner's batch that last wrote to the match.
    batch bigint NOT NULL
) WITH (fillfactor = 70);
CREATE INDEX tictac_running ON tictac_matches (owner) WHERE closed IS NULL;
CREATE INDEX tictac_closed ON tictac_matches (closed) WHERE closed IS NOT NULL;

CREATE TABLE tictac_parts (
    id text COLLATE "C",
    chapter integer,
    number integer,
    events bytea NOT NULL,
    PRIMARY KEY (id, chapter, number)
);

-- Checks and renews a lease. Every numbered batch starts with this. Returns 'new', 'retry' or
-- 'fenced'. `shaken` says that the node's last attempt failed, which restarts `steady`. A retry
-- updates the row too, because only a write waits for the earlier attempt to be replicated.
CREATE FUNCTION tictac_renew(me uuid, this_batch bigint, term interval, shaken boolean)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    last_batch bigint;
BEGIN
    SELECT batch INTO last_batch FROM tictac_leases
    WHERE id = me AND fenced IS NULL AND batch IN (this_batch - 1, this_batch)
    FOR UPDATE;
    IF NOT FOUND THEN
        RETURN 'fenced';
    END IF;
    UPDATE tictac_leases SET
        batch = this_batch,
        expires = greatest(expires, clock_timestamp() + term),
        steady = CASE WHEN shaken OR expires < clock_timestamp() + term / 2
            THEN clock_timestamp() ELSE steady END
    WHERE id = me;
    RETURN CASE WHEN last_batch = this_batch THEN 'retry' ELSE 'new' END;
END $$;

-- Stores a batch exactly once. Returns false if the lease is fenced, or if the batch writes to a
-- match that is closed or belongs to another lease.
CREATE FUNCTION tictac_commit(
    me uuid, this_batch bigint, term interval, shaken boolean,
    ids text[], games text[], chapters integer[], counts integer[], closing boolean[],
    part_ids text[], part_chapters integer[], part_numbers integer[], part_events bytea[],
    long_ids text[], dropped_chapters integer[]
) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    verdict text := tictac_renew(me, this_batch, term, shaken);
    written integer;
BEGIN
    IF verdict <> 'new' OR cardinality(ids) = 0 THEN
        RETURN verdict <> 'fenced';
    END IF;
    INSERT INTO tictac_matches AS m
    SELECT id, game, chapter, parts, CASE WHEN closes THEN clock_timestamp() END, me, this_batch
    FROM unnest(ids, games, chapters, counts, closing) AS head (id, game, chapter, parts, closes)
    ON CONFLICT (id) DO UPDATE
    SET (chapter, parts, closed, batch) =
        (excluded.chapter, excluded.parts, excluded.closed, excluded.batch)
    WHERE m.owner = me AND m.closed IS NULL;
    GET DIAGNOSTICS written = ROW_COUNT;
    IF written <> cardinality(ids) THEN
        RAISE SQLSTATE 'TT001';
    END IF;
    INSERT INTO tictac_parts
    SELECT * FROM unnest(part_ids, part_chapters, part_numbers, part_events);
    FOR n IN 1 .. cardinality(long_ids) LOOP
        DELETE FROM tictac_parts WHERE id = long_ids[n] AND chapter <= dropped_chapters[n];
    END LOOP;
    RETURN true;
EXCEPTION WHEN SQLSTATE 'TT001' THEN
    -- The node wrote to a match that is not its own. Nothing is kept, and it must start again.
    RETURN false;
END $$;

-- Fences expired leases, and takes a share of their matches. Returns how many matches it took, or
-- NULL if the caller's own lease is fenced.
CREATE FUNCTION tictac_claim(
    me uuid, this_batch bigint, term interval, shaken boolean,
    games text[], nodes integer, most integer
) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    -- Taken before the renewal, so that a stall after it can't make the others look dead.
    moment timestamptz := clock_timestamp();
    verdict text := tictac_renew(me, this_batch, term, shaken);
    mine tictac_leases;
    dead tictac_leases;
    settled boolean;
    share integer;
    taken integer := 0;
BEGIN
    IF verdict <> 'new' THEN
        RETURN CASE WHEN verdict = 'retry' THEN 0 END;
    END IF;
    SELECT * INTO mine FROM tictac_leases WHERE id = me;
    -- An outage expires every lease, so the others get a whole term to come back.
    -- A node's own earlier start will not come back.
    settled := mine.steady <= moment - term;
    UPDATE tictac_leases SET fenced = moment WHERE id IN (
        SELECT id FROM tictac_leases
        WHERE fenced IS NULL AND expires < moment AND (settled OR node = mine.node)
        FOR UPDATE SKIP LOCKED);

    FOR dead IN
        SELECT * FROM tictac_leases AS l
        WHERE fenced IS NOT NULL AND EXISTS (
            SELECT FROM tictac_matches WHERE owner = l.id AND closed IS NULL AND game = ANY (games))
        FOR UPDATE SKIP LOCKED
    LOOP
        IF dead.orphans IS NULL THEN
            SELECT count(*) INTO dead.orphans FROM tictac_matches
            WHERE owner = dead.id AND closed IS NULL;
        END IF;
        -- Each survivor gets one equal share. What is left after a moment goes to whoever asks.
        share := CASE
            WHEN dead.node = mine.node OR dead.fenced < moment - term / 4 THEN most
            WHEN me = ANY (dead.heirs) THEN 0
            ELSE ceil(dead.orphans::numeric / nodes) END;
        UPDATE tictac_matches SET owner = me, batch = this_batch WHERE id = ANY (ARRAY(
            SELECT id FROM tictac_matches
            WHERE owner = dead.id AND closed IS NULL AND game = ANY (games)
            LIMIT least(share, most - taken)));
        GET DIAGNOSTICS share = ROW_COUNT;
        taken := taken + share;
        UPDATE tictac_leases SET orphans = dead.orphans, heirs = array_remove(heirs, me) || me
        WHERE id = dead.id;
    END LOOP;

    DELETE FROM tictac_leases WHERE settled AND id IN (
        SELECT id FROM tictac_leases AS l
        WHERE fenced < moment - term * 12
            AND NOT EXISTS (SELECT FROM tictac_matches WHERE owner = l.id AND closed IS NULL)
        FOR UPDATE SKIP LOCKED);
    RETURN taken;
END $$;

-- Removes at most `most` parts of expired matches, and the matches that then have no parts left.
-- Returns true if there may be more to remove.
CREATE FUNCTION tictac_prune(keep interval, most integer) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    expired text;
    removed integer;
BEGIN
    FOR expired IN
        SELECT id FROM tictac_matches WHERE closed <= now() - keep
        ORDER BY closed LIMIT most FOR UPDATE SKIP LOCKED
    LOOP
        DELETE FROM tictac_parts WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM tictac_parts WHERE id = expired LIMIT most));
        GET DIAGNOSTICS removed = ROW_COUNT;
        most := most - removed;
        IF most = 0 THEN
            -- Whatever is left of it must not be read, even by a node that keeps matches longer.
            UPDATE tictac_matches SET closed = '-infinity' WHERE id = expired;
            RETURN true;
        END IF;
        DELETE FROM tictac_matches WHERE id = expired;
    END LOOP;
    RETURN false;
END $$;
