-- What format 1 has gained since its release. A node that does not know these ignores them,
-- so they leave the format's number as it is. This script may run any number of times.

-- The term of each lease. A lease with no row here has the first release's 5 seconds.
CREATE TABLE IF NOT EXISTS tictac_terms (
    id uuid PRIMARY KEY,
    term interval NOT NULL
);

-- The matches that must not be started again, because their rules overran, hung or crashed.
CREATE TABLE IF NOT EXISTS tictac_failures (
    id text COLLATE "C" PRIMARY KEY,
    cause text NOT NULL
);

-- The stretches of time through which each run of a node could serve its matches, in milliseconds
-- since 1970 by that node's clock.
CREATE TABLE IF NOT EXISTS tictac_uptimes (
    run text COLLATE "C",
    began bigint,
    until bigint NOT NULL,
    PRIMARY KEY (run, began)
);
CREATE INDEX IF NOT EXISTS tictac_uptimes_by_end ON tictac_uptimes (until);

-- Every statement of a node calls this first. It refuses a standby, whose rows may be out of date,
-- and makes the settings that the node relies on. Those last only until the transaction ends, so
-- they hold behind a pooler and reach none of its other clients.
CREATE OR REPLACE FUNCTION tictac_guard(lock_milliseconds integer)
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('transaction_read_only')::boolean THEN
        RAISE read_only_sql_transaction USING MESSAGE = 'the server is read-only';
    END IF;
    IF current_setting('synchronous_commit') IN ('off', 'local') THEN
        PERFORM set_config('synchronous_commit', 'on', true);
    END IF;
    -- A warning is the only sign that a commit's wait for replication was cancelled.
    PERFORM set_config('client_min_messages', 'warning', true),
        set_config('lock_timeout', lock_milliseconds::text, true),
        set_config('jit', 'off', true);
    RETURN true;
END $$;
