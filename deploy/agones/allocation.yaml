# Takes a ready server for one match. `kubectl create -f allocation.yaml -o yaml` prints its address and port.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: tickhall
