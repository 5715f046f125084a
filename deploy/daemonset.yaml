# NOT RUN: the tests have no cluster. docs/guides/kubernetes.md says how to use it.
# Set the image, the name of the web server's container (here nginx) and the bucket.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: logsmelt
spec:
  selector:
    matchLabels: { app: logsmelt }
  template:
    metadata:
      labels: { app: logsmelt }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # a Service named logsmelt would set LOGSMELT_* variables
      securityContext:
        runAsUser: 0 # only root can read kubelet's logs
        runAsGroup: 0
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: ingest
          image: &image registry.example.com/logsmelt
          args:
            - ingest
            - --follow
            - /var/log/pods/*/nginx/*
            - --label=node=$(NODE_NAME)
            - --retention=7d
            - --memory=256MB
            - --threads=1
            - --metrics=0.0.0.0:9108
          env:
            - name: NODE_NAME
              valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
            - name: LOGSMELT_MASK_KEY
              valueFrom: { secretKeyRef: { name: logsmelt, key: LOGSMELT_MASK_KEY } }
          ports:
            - { name: metrics, containerPort: 9108 }
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
          resources:
            requests: { cpu: 50m, memory: 128Mi }
            limits: { memory: 512Mi }
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: logs, mountPath: /var/log/pods, readOnly: true }
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
        - name: publish
          image: *image
          args: [publish, --follow, --to=s3://BUCKET/logs]
          envFrom:
            - secretRef: { name: logsmelt }
          resources:
            requests: { cpu: 20m, memory: 64Mi }
            limits: { memory: 512Mi }
          securityContext: *confined
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: logs
          hostPath: { path: /var/log/pods }
        - name: data
          hostPath: { path: /var/lib/logsmelt, type: DirectoryOrCreate }
        - name: tmp
          emptyDir: {}
