apiVersion: apps/v1
kind: Deployment
metadata:
  name: spangraph-extract
spec:
  replicas: 2
  selector:
    matchLabels: {app: spangraph-extract}
  template:
    metadata:
      labels: {app: spangraph-extract}
    spec:
      containers:
        - name: spangraph
          image: spangraph
          args: [worker, extract, --port, "8000"]
          ports:
            - {name: http, containerPort: 8000}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            initialDelaySeconds: 30
            periodSeconds: 15
            timeoutSeconds: 5
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 9Gi}
      volumes:
        - {name: data, emptyDir: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: spangraph-embed
spec:
  replicas: 1
  selector:
    matchLabels: {app: spangraph-embed}
  template:
    metadata:
      labels: {app: spangraph-embed}
    spec:
      containers:
        - name: spangraph
          image: spangraph
          args: [worker, embed, --port, "8000"]
          ports:
            - {name: http, containerPort: 8000}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            initialDelaySeconds: 30
            periodSeconds: 15
            timeoutSeconds: 5
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 4Gi}
      volumes:
        - {name: data, emptyDir: {}}
