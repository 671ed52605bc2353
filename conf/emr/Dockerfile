# Packs the Python environment on the system that EMR 7 runs, and leaves it in dist/. From the root of the clone:
#   docker build --platform linux/amd64 --file conf/emr/Dockerfile --output dist .
FROM amazonlinux:2023 AS packer
RUN dnf install --assumeyes gzip python3.11 python3.11-pip tar
WORKDIR /clone
COPY README.md pyproject.toml setup.cfg ./
COPY conf/pack-environment conf/
COPY lexscale lexscale
RUN conf/pack-environment /usr/bin/python3.11

FROM scratch
COPY --from=packer /clone/dist/environment.tar.gz /
