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
        - name: web
          portPolicy: Dynamic
          containerPort: 8000
          protocol: TCP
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
          containers:
            - name: server
              image: registry.example.com/tickhall:0.1.0
              env:
                - { name: TICKHALL_AGONES, value: "true" }
                # The image's own port, 8080, is the sidecar's.
                - { name: TICKHALL_HTTP, value: "0.0.0.0:7780" }
                - { name: TICKHALL_WEB, value: "0.0.0.0:8000" }
                # At most the capacity of the counter above.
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
