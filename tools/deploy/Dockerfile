# SPDX-License-Identifier: Apache-2.0
#
# The official Flink image with this project installed. Build it in the unpacked release archive:
#
#   docker build -f deploy/Dockerfile -t flink-history .

ARG FLINK_TAG=2.1.0-java17
FROM flink:${FLINK_TAG}

# The file systems of Flink's opt/ that become plugins.
ARG FILE_SYSTEMS="s3-fs-presto azure-fs-hadoop gs-fs-hadoop"

RUN --mount=type=bind,target=/release set -e; \
    /release/install "$FLINK_HOME"; \
    for name in $FILE_SYSTEMS; do \
      mkdir -p "$FLINK_HOME/plugins/$name"; \
      ln -s "$(ls "$FLINK_HOME/opt/flink-$name"-*.jar)" "$FLINK_HOME/plugins/$name/"; \
    done

# The base image's user "flink", by number, so that Kubernetes can tell that it is not root.
USER 9999:9999
EXPOSE 8082
CMD ["history-server"]
