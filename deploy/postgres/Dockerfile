# PostgreSQL for tictac, alone or under Patroni. Both keep their data in the same form.
ARG POSTGRES_IMAGE=postgres:17-trixie

FROM ${POSTGRES_IMAGE} AS postgres
ENV PGDATA=/var/lib/postgresql/data/tictac PGHOST=/tmp
COPY --chown=postgres pg_hba.conf roles.sql start-postgres /opt/database/
USER postgres
STOPSIGNAL SIGINT
HEALTHCHECK --interval=3s --timeout=5s --start-period=120s CMD ["pg_isready", "--host=127.0.0.1"]
ENTRYPOINT []
CMD ["bash", "/opt/database/start-postgres"]

# Debian's own Patroni may be older than 4, and would then read `quorum` as "off".
FROM postgres AS patroni
USER root
COPY requirements.txt /opt/database/
RUN apt-get update -qq \
    && apt-get install -y -qq --no-install-recommends python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/patroni \
    && /opt/patroni/bin/pip install --quiet --no-cache-dir -r /opt/database/requirements.txt
COPY --chown=postgres founder.yaml patroni.yaml patroni-ready start-patroni /opt/database/
ENV PATH=$PATH:/opt/patroni/bin PATRONICTL_CONFIG_FILE=/tmp/patroni.yaml
USER postgres
HEALTHCHECK --interval=3s --timeout=5s --start-period=300s CMD ["bash", "/opt/database/patroni-ready"]
CMD ["bash", "/opt/database/start-patroni"]
