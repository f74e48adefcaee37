{{- if .Values.operator.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Name }}-operator
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get, list, watch]}
{{- $namespaces := list }}
{{- range .Values.operator.watchNamespace }}
{{- $namespaces = append $namespaces (tpl . $) }}
{{- end }}
{{- range uniq $namespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $.Values.operator.bindingKind }}
metadata:
  name: {{ $.Release.Name }}-operator-{{ . }}
  namespace: {{ . }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $.Release.Name }}-operator
subjects:
  - kind: ServiceAccount
    name: {{ $.Release.Name }}-operator
    namespace: {{ $.Release.Namespace }}
{{- end }}
{{- end }}
