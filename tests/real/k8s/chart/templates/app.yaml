apiVersion: v1
kind: Secret
metadata: {name: app}
stringData: {edition: {{ .Values.edition }}}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: app}
spec: {edition: {{ .Values.edition }}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: only-in-{{ .Values.edition }}}
---
apiVersion: v1
kind: Service
metadata: {name: app}
spec:
  type: LoadBalancer
  selector: {app: shop}
  ports: [{name: http, port: 8080}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: app}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
{{- range list "Deployment" "StatefulSet" "DaemonSet" }}
---
apiVersion: apps/v1
kind: {{ . }}
metadata: {name: app}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      serviceAccountName: app
      containers: [{name: app, image: "shop:{{ $.Values.edition }}"}]
{{- end }}
