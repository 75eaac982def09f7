# A tictac node. From the top of the repository: docker build -f deploy/Dockerfile -t tictac .
ARG PYTHON_IMAGE=python:3.14-slim-trixie

FROM ${PYTHON_IMAGE} AS build
ENV PIP_DISABLE_PIP_VERSION_CHECK=1
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends gcc libc6-dev >/dev/null
WORKDIR /src
# More for pip to install, such as open-spiel or a package of games.
ARG PACKAGES
# The libraries come first, so that a change to our own code does not fetch them again.
COPY pyproject.toml constraints.txt ./
RUN python3 -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' > libraries.txt \
    && python3 -m venv --without-pip /opt/tictac \
    && python3 -m pip --python /opt/tictac/bin/python install --quiet -c constraints.txt -r libraries.txt $PACKAGES
COPY . .
# How hard the C compiler optimises the core. 0 builds sooner, and runs slower.
ARG OPT_LEVEL=2
RUN TICTAC_COMPILE=1 MYPYC_OPT_LEVEL=$OPT_LEVEL PIP_CONSTRAINT=constraints.txt PIP_BUILD_CONSTRAINT=constraints.txt \
    python3 -m pip --python /opt/tictac/bin/python install --quiet --no-deps . \
    && install -m 755 deploy/node/demo.py /opt/tictac/bin/tictac-demo \
    && install -m 755 deploy/node/make_secrets.py /opt/tictac/bin/tictac-make-secrets \
    && install -m 755 deploy/node/ready.py /opt/tictac/bin/tictac-ready

FROM ${PYTHON_IMAGE}
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --home-dir /data --no-create-home tictac \
    && install -d -o tictac -g tictac /data /secrets/node /secrets/database
COPY --from=build /opt/tictac /opt/tictac
ENV PATH=/opt/tictac/bin:$PATH PYTHONUNBUFFERED=1 TICTAC_BIND=0.0.0.0 TICTAC_PORT=8000 TICTAC_DATA=/data
USER 10001:10001
WORKDIR /data
EXPOSE 8000 4370
HEALTHCHECK --interval=3s --timeout=5s --start-period=60s CMD ["python3", "-IS", "/opt/tictac/bin/tictac-ready"]
CMD ["tictac", "node"]
