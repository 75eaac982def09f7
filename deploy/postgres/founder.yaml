
# Only one member may found the cluster. Otherwise an empty one could get there before the one
# that has data from before Patroni.
bootstrap:
  initdb: [{ encoding: UTF8 }, { locale: C }, data-checksums]
  post_bootstrap: psql --quiet --file=/opt/database/roles.sql

  # Copied to etcd once. Afterwards, change these with `patronictl edit-config`.
  dcs:
    # A commit needs the primary and either standby. With no standby it waits, however long.
    synchronous_mode: quorum
    synchronous_mode_strict: true
    synchronous_node_count: 1
    # The shortest lock that Patroni allows. It must be at least loop_wait + 2 * retry_timeout.
    ttl: 20
    loop_wait: 2
    retry_timeout: 8
    # The primary outlives etcd, as long as it can reach every other member.
    failsafe_mode: true
    postgresql:
      use_pg_rewind: true
      parameters:
        # A member that stays away must not fill the primary's disk.
        max_slot_wal_keep_size: 4GB
