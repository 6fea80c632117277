# Trains on the sample reports. For your own, put them on the volume and add: --series, /models/reports
apiVersion: batch/v1
kind: Job
metadata:
  name: spangraph-train
spec:
  backoffLimit: 1
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: spangraph
          image: spangraph-cuda
          args: [train, --out, /models/trained]
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: "2", memory: 8Gi}
            limits: {memory: 16Gi, nvidia.com/gpu: 1}
          volumeMounts:
            - {name: models, mountPath: /models}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: spangraph-models}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: spangraph-models
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
