# Three nodes with SQLite behind HAProxy, and a few demo players:
#
#     docker compose up
#
# docs/deploy.md lists the variables, which can go in a file called .env beside this one.

name: tictac

x-confined: &confined
  pull_policy: never # Every image is built here.
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  dns: [127.0.0.1] # No outside resolver may answer for the name of a container that is down.
  dns_opt: ["timeout:1", "attempts:1"] # Some engines then give no answer at all.
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

x-node: &node
  <<: *confined
  image: ${COMPOSE_PROJECT_NAME}-node
  depends_on:
    secrets: { condition: service_completed_successfully }
  networks: [cluster]
  tmpfs: [/tmp]
  stop_grace_period: 30s

x-node-environment: &node-environment
  TICTAC_PEERS: a@a:4370,b@b:4370,c@c:4370
  TICTAC_COOKIE_FILE: /secrets/node/cookie
  TICTAC_PROXY: ${TICTAC_SUBNET:-10.84.67.0/24},${TICTAC_PROXY:-}
  # These are passed on only if they are set.
  TICTAC_CLUB_NAME:
  TICTAC_GRACE:
  TICTAC_GUESTS:
  TICTAC_KEEP_ARCHIVED:
  TICTAC_KEEP_FINISHED:
  TICTAC_LIMIT:
  TICTAC_LOG_FORMAT:
  TICTAC_LOG_LEVEL:
  TICTAC_NOTIFY:
  TICTAC_PUBLIC_URL:
  TICTAC_PUSH_HOST:
  TICTAC_SET:
  TICTAC_SIGNUP:
  TICTAC_WELCOME:

services:
  # Builds the nodes' image, and makes the cookie and the passwords on the first start.
  secrets:
    <<: *confined
    image: ${COMPOSE_PROJECT_NAME}-node
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args: [PYTHON_IMAGE, "PACKAGES=${TICTAC_PACKAGES:-}", "OPT_LEVEL=${TICTAC_OPT_LEVEL:-2}"]
    command: [tictac-make-secrets]
    restart: "no"
    healthcheck: { disable: true }
    network_mode: none
    volumes: ["node-secrets:/secrets/node", "database-secrets:/secrets/database"]

  a:
    <<: *node
    environment: { <<: *node-environment, TICTAC_NAME: "a@a:4370" }
    volumes: ["data-a:/data", "node-secrets:/secrets/node:ro"]

  b:
    <<: *node
    environment: { <<: *node-environment, TICTAC_NAME: "b@b:4370" }
    volumes: ["data-b:/data", "node-secrets:/secrets/node:ro"]

  c:
    <<: *node
    environment: { <<: *node-environment, TICTAC_NAME: "c@c:4370" }
    volumes: ["data-c:/data", "node-secrets:/secrets/node:ro"]

  proxy:
    <<: *confined
    build:
      context: proxy
      args: [HAPROXY_IMAGE]
    depends_on: [a, b, c]
    networks: [public, cluster]
    ports: ["${TICTAC_PUBLISH:-127.0.0.1:8000}:8000"]
    environment:
      GREETING: Published on ${TICTAC_PUBLISH:-127.0.0.1:8000}, for browsers, telnet and tictac play.

  demo:
    <<: *confined
    image: ${COMPOSE_PROJECT_NAME}-node
    command: [tictac-demo, "proxy:8000"]
    scale: ${TICTAC_DEMO:-1}
    healthcheck: { disable: true }
    depends_on:
      a: { condition: service_healthy }
      b: { condition: service_healthy }
      c: { condition: service_healthy }
      proxy: { condition: service_healthy }
    networks: [cluster]

networks:
  public:
  # Has no way out. Its addresses are fixed because the nodes believe PROXY headers from them.
  cluster:
    internal: true
    ipam:
      config: [{ subnet: "${TICTAC_SUBNET:-10.84.67.0/24}" }]

volumes:
  data-a:
  data-b:
  data-c:
  node-secrets:
  database-secrets:
