apiVersion: apps/v1
kind: Deployment
metadata:
  name: spangraph-embed
spec:
  strategy: {type: Recreate} # a rolling update would wait for a second GPU
  template:
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: spangraph
          image: spangraph-cuda
          env:
            - {name: SPANGRAPH_DEVICE, value: cuda}
          resources:
            limits: {memory: 8Gi, nvidia.com/gpu: 1}
