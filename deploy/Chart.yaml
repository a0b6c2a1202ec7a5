apiVersion: v2
name: berth
description: A self-service placement portal for Kubernetes
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.31.0-0"
