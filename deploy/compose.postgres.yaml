# Adds PostgreSQL, so that matches outlive their node:
#
#     docker compose -f compose.yaml -f compose.postgres.yaml up

x-node: &node
  environment:
    TICTAC_STORE: ${TICTAC_STORE:-postgresql://tictac@db1/tictac}
    PGPASSFILE: /secrets/node/pgpass
  depends_on:
    db1: { condition: service_healthy }

services:
  a: *node
  b: *node
  c: *node

  db1:
    build:
      context: postgres
      target: postgres
      args: [POSTGRES_IMAGE]
    pull_policy: never
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    dns: [127.0.0.1]
    dns_opt: ["timeout:1", "attempts:1"]
    logging:
      driver: json-file
      options: { max-size: 10m, max-file: "3" }
    depends_on:
      secrets: { condition: service_completed_successfully }
    networks: [cluster]
    tmpfs: [/tmp]
    shm_size: 256m
    stop_grace_period: 60s
    volumes: ["db1:/var/lib/postgresql/data", "database-secrets:/secrets/database:ro"]

volumes:
  db1:
