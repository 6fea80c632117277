# The service on CPUs. It needs the Secret `spangraph`, which docs/deployment.md describes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [migrate.yaml, api.yaml, workers.yaml]
patches:
  - path: pod.yaml
    target: {kind: StatefulSet|Deployment|Job}
