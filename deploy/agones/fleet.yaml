# Servers that wait for a match. Push the image to your registry and name it below.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tickhall
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players:
          count: 0
          capacity: 16
      template:
        spec:
          # A Service named tickhall would otherwise set TICKHALL_PORT to a URL.
          enableServiceLinks: false
          containers:
            - name: server
              image: registry.example.com/tickhall:0.1.0
              env:
                - { name: TICKHALL_AGONES, value: "true" }
                - { name: TICKHALL_MAX_CLIENTS, value: "16" }
                - { name: TICKHALL_DISCOVERY, value: "false" }
                - { name: TICKHALL_LOG_FORMAT, value: json }
                - { name: TICKHALL_WORKERS, value: "1" }
              resources:
                requests: { cpu: 100m, memory: 64Mi }
                limits: { memory: 256Mi }
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
