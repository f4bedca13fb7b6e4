# SPDX-License-Identifier: Apache-2.0
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "history.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- include "history.config" . | trim | nindent 4 }}
  {{- (.Files.Glob "files/*").AsConfig | nindent 2 }}
