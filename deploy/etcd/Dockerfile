# One of the three members of etcd, where Patroni keeps its leader's lock. Set ETCD_NAME.
ARG DEBIAN_IMAGE=debian:trixie-slim
FROM ${DEBIAN_IMAGE}
RUN apt-get update -qq \
    && apt-get install -y -qq --no-install-recommends etcd-server etcd-client \
    && rm -rf /var/lib/apt/lists/*
ENV ETCD_DATA_DIR=/var/lib/etcd/data \
    ETCD_INITIAL_CLUSTER=etcd1=http://etcd1:2380,etcd2=http://etcd2:2380,etcd3=http://etcd3:2380 \
    ETCD_LISTEN_CLIENT_URLS=http://0.0.0.0:2379 \
    ETCD_LISTEN_PEER_URLS=http://0.0.0.0:2380 \
    ETCD_AUTO_COMPACTION_RETENTION=1h \
    ETCD_LOG_LEVEL=error
USER etcd
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s CMD ["etcdctl", "endpoint", "health"]
CMD ["sh", "-c", "exec etcd --advertise-client-urls http://$ETCD_NAME:2379 --initial-advertise-peer-urls http://$ETCD_NAME:2380"]
