apiVersion: batch/v1
kind: Job
metadata:
  name: spangraph-migrate
spec:
  ttlSecondsAfterFinished: 60 # a Job cannot be changed, so it must be gone before the next release is applied
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - name: spangraph
          image: spangraph
          args: [migrate]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {cpu: "1", memory: 1Gi}
      volumes:
        - {name: data, emptyDir: {}}
