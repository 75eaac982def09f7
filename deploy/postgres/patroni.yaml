# What all members share. start-patroni fills in each one's name and the passwords.
scope: tictac

log:
  deduplicate_heartbeat_logs: true

etcd3:
  hosts: [etcd1:2379, etcd2:2379, etcd3:2379]

restapi:
  listen: 0.0.0.0:8008
  connect_address: "@NAME@:8008"
  authentication: { username: patroni, password: "@PATRONI@" }

postgresql:
  listen: 0.0.0.0:5432
  connect_address: "@NAME@:5432"
  data_dir: /var/lib/postgresql/data/tictac
  pgpass: /tmp/pgpass
  use_unix_socket: true
  use_unix_socket_repl: true
  authentication:
    superuser: { username: postgres, password: "@POSTGRES@" }
    replication: { username: replicator, password: "@REPLICATOR@" }
  basebackup: { checkpoint: fast }
  parameters:
    unix_socket_directories: /tmp
    hba_file: /opt/database/pg_hba.conf

watchdog:
  mode: "off"
