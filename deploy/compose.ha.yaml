# Makes PostgreSQL highly available: three members under Patroni, and three of etcd.
#
#     docker compose -f compose.yaml -f compose.postgres.yaml -f compose.ha.yaml up
#
# db1 keeps whatever data it had without this file, and the other members copy it.

x-confined: &confined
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

# Once the cluster exists, it must be able to start with any one member missing.
x-node: &node
  environment:
    TICTAC_STORE: ${TICTAC_STORE:-postgresql://tictac@db1,db2,db3/tictac}
  depends_on:
    db1: { condition: service_healthy, required: false }
    db2: { condition: service_healthy, required: false }
    db3: { condition: service_healthy, required: false }

x-member: &member
  <<: *confined
  image: ${COMPOSE_PROJECT_NAME}-patroni
  depends_on:
    secrets: { condition: service_completed_successfully }
    etcd1: { condition: service_started }
    etcd2: { condition: service_started }
    etcd3: { condition: service_started }
  networks: [cluster, etcd]
  tmpfs: [/tmp]
  shm_size: 256m
  stop_grace_period: 60s

x-etcd: &etcd
  <<: *confined
  image: ${COMPOSE_PROJECT_NAME}-etcd
  networks: [etcd]

services:
  a: *node
  b: *node
  c: *node

  db1:
    image: ${COMPOSE_PROJECT_NAME}-patroni
    build: { target: patroni }
    depends_on: [etcd1, etcd2, etcd3]
    networks: [etcd]
    environment: { PATRONI_NAME: db1, FOUNDER: "yes" }

  db2:
    <<: *member
    environment: { PATRONI_NAME: db2 }
    volumes: ["db2:/var/lib/postgresql/data", "database-secrets:/secrets/database:ro"]

  db3:
    <<: *member
    environment: { PATRONI_NAME: db3 }
    volumes: ["db3:/var/lib/postgresql/data", "database-secrets:/secrets/database:ro"]

  etcd1:
    <<: *etcd
    build:
      context: etcd
      args: [DEBIAN_IMAGE]
    environment: { ETCD_NAME: etcd1 }
    volumes: ["etcd1:/var/lib/etcd"]

  etcd2:
    <<: *etcd
    environment: { ETCD_NAME: etcd2 }
    volumes: ["etcd2:/var/lib/etcd"]

  etcd3:
    <<: *etcd
    environment: { ETCD_NAME: etcd3 }
    volumes: ["etcd3:/var/lib/etcd"]

networks:
  # etcd asks for no password, so only the database's members can reach it.
  etcd:
    internal: true

volumes:
  db2:
  db3:
  etcd1:
  etcd2:
  etcd3:
