-- Run once, by psql, in a new cluster. A failed statement must not put a password in the log.
\set ON_ERROR_STOP on
SET log_min_error_statement = panic;

\set password `cat /secrets/database/postgres`
ALTER ROLE postgres PASSWORD :'password';

\set password `cat /secrets/database/replicator`
CREATE ROLE replicator LOGIN REPLICATION PASSWORD :'password';

\set password `cat /secrets/database/tictac`
CREATE ROLE tictac LOGIN PASSWORD :'password';
CREATE DATABASE tictac OWNER tictac;
