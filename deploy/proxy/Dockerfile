ARG HAPROXY_IMAGE=haproxy:3.0
FROM ${HAPROXY_IMAGE}
COPY --chown=haproxy haproxy.cfg /usr/local/etc/haproxy/haproxy.cfg
USER haproxy
# A graceful stop would wait for players, whose connections never end.
STOPSIGNAL SIGTERM
HEALTHCHECK --interval=3s --timeout=5s --start-period=60s CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/8404 && printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' >&3 && head -1 <&3 | grep ' 200 '"]
CMD ["sh", "-c", "echo \"$GREETING\" && exec haproxy -db -f /usr/local/etc/haproxy/haproxy.cfg"]
