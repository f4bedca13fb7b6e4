#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
#
# start.sh SECRETS: adds an option for each file in the folder SECRETS to the configuration beside
# this script, and runs the server. Flink reads options from one file only, and from no variable.
set -euo pipefail
shopt -s nullglob

here="$(dirname "$0")"
umask 077
mkdir -p "$FLINK_CONF_DIR"
cat "$here/log4j-console.properties" >"$FLINK_CONF_DIR/log4j-console.properties"
{
  cat "$here/config.yaml"
  for file in "$1"/*; do
    if grep -qF "\"${file##*/}\": " "$here/config.yaml"; then
      echo "${file##*/} is set by both the chart and the Secret. Set it in one of them." >&2
      exit 1
    fi
    # A block scalar needs no escapes. A line end after the value, as echo leaves one, is dropped.
    printf '\n"%s": |2-\n' "${file##*/}"
    sed 's/^/  /' "$file"
  done
} >"$FLINK_CONF_DIR/config.yaml"
exec "$FLINK_HOME/bin/historyserver.sh" start-foreground
