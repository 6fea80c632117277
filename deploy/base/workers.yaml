# Workers have no probes: a job whose worker falls silent loses its lease and goes to another.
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
          args: [worker, extract]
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
          args: [worker, embed]
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 4Gi}
      volumes:
        - {name: data, emptyDir: {}}
