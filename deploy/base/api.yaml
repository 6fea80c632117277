# A StatefulSet, so that each replica keeps its index and a restart has little to catch up.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: spangraph-api
spec:
  serviceName: spangraph
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: spangraph-api}
  template:
    metadata:
      labels: {app: spangraph-api}
    spec:
      containers:
        - name: spangraph
          image: spangraph
          args: [serve]
          ports:
            - {name: http, containerPort: 8000}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 15
            timeoutSeconds: 5
          lifecycle:
            preStop: # time to leave the Service before connections are refused
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: "1", memory: 3Gi}
            limits: {cpu: "2", memory: 6Gi}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: spangraph
spec:
  selector: {app: spangraph-api}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: spangraph-api
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: spangraph-api}
