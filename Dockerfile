# The server's image: `docker build .` for a CPU, `docker build --target gpu .` for CUDA.
# See docs/deploy.md.

FROM maven:3.9-eclipse-temurin-17 AS source
WORKDIR /src
COPY . .

FROM source AS build-cpu
RUN --mount=type=cache,target=/root/.m2,sharing=locked \
    mvn -B -ntp -Dmaven.test.skip=true -Prelease,server -Drelease.format=dir -pl release -am package \
    && mv release/target/sqlguard-*/sqlguard-* /opt/sqlguard

FROM source AS build-gpu
RUN --mount=type=cache,target=/root/.m2,sharing=locked \
    mvn -B -ntp -Dmaven.test.skip=true -Prelease,server,gpu -Drelease.format=dir -pl release -am package \
    && mv release/target/sqlguard-*/sqlguard-* /opt/sqlguard

# A stage of its own, so that a change to the sources does not fetch gigabytes again.
FROM maven:3.9-eclipse-temurin-17 AS cuda-libtorch
COPY release/fetch-cuda-libtorch /usr/local/bin/
RUN fetch-cuda-libtorch /libtorch

FROM eclipse-temurin:17-jre-jammy AS jre

# DJL counts GPUs through this base's CUDA runtime. The rest of CUDA comes with libtorch.
FROM nvidia/cuda:12.8.1-base-ubuntu22.04 AS gpu
COPY --from=jre /opt/java/openjdk /opt/java/openjdk
COPY --from=cuda-libtorch /libtorch /opt/sqlguard/lib/native/torch
COPY --from=build-gpu /opt/sqlguard /opt/sqlguard
ENV JAVA_HOME=/opt/java/openjdk \
    PATH=/opt/sqlguard/bin:$PATH \
    PYTORCH_FLAVOR=cu128 \
    CUDA_CACHE_PATH=/tmp/cuda \
    PYTORCH_KERNEL_CACHE_PATH=/tmp
USER 10001:10001
EXPOSE 50051
ENTRYPOINT ["sqlguard"]
CMD ["serve", "--help"]

FROM jre AS cpu
COPY --from=build-cpu /opt/sqlguard /opt/sqlguard
ENV PATH=/opt/sqlguard/bin:$PATH
# This also fails the build if the models do not load.
RUN sqlguard --prepare
USER 10001:10001
EXPOSE 50051
ENTRYPOINT ["sqlguard"]
CMD ["serve", "--help"]
