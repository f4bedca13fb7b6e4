# SPDX-License-Identifier: Apache-2.0
apiVersion: v1
kind: Service
metadata:
  {{- include "history.metadata" . | nindent 2 }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "history.selector" . | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: {{ ternary "proxy" "web" .Values.proxy.enabled }}
