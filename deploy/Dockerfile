# From the repository's root: docker build -f deploy/Dockerfile -t tidemark .
# Debian 13, because its librdkafka can log in to Kafka 4 with SCRAM.
ARG BASE=debian:13-slim

FROM ${BASE} AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
      cmake default-jdk-headless dpkg-dev file g++ ninja-build pkgconf \
      libboost-dev libcli11-dev libfmt-dev librdkafka-dev libre2-dev libsasl2-dev libspdlog-dev libssl-dev \
      libcrypt-dev libcurl4-openssl-dev libisal-dev libkrb5-dev libmd4c-dev libmd4c-html0-dev libyaml-cpp-dev \
      libtomlplusplus-dev nlohmann-json3-dev prometheus-cpp-dev zlib1g-dev
COPY . /src
RUN cmake -S /src -B /build -G Ninja && cmake --build /build --parallel "$(nproc)" --target package

# The package knows which libraries it needs.
FROM ${BASE}
RUN --mount=type=bind,from=build,source=/build,target=/build \
    apt-get update && apt-get install -y --no-install-recommends /build/tidemark_*.deb && \
    rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb /etc/tidemark/*
USER 65532:65532
EXPOSE 9308
ENTRYPOINT ["/usr/bin/tidemark"]
