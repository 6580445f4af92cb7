apiVersion: v1
kind: Service
metadata:
  name: handfast-public
spec:
  selector: { app.kubernetes.io/name: handfast, app.kubernetes.io/component: ingress }
  ports:
    - { name: http, port: 8080, targetPort: public }
---
apiVersion: v1
kind: Service
metadata:
  name: handfast-admin
spec:
  selector: { app.kubernetes.io/name: handfast, app.kubernetes.io/component: ingress }
  ports:
    - { name: http, port: 8081, targetPort: admin }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: handfast
spec:
  tls:
    - { hosts: [agents.example.com], secretName: handfast-public-tls }
  rules:
    - host: agents.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: handfast-public, port: { name: http } }
