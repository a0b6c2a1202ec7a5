# The tools that scripts/tools.sh installs when the PATH has none that is good enough.
name: berth
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rust=1.96.0
  - rust-std-wasm32-unknown-unknown=1.96.0
  - gcc=16.2.0
  - binutils=2.46.1
  - etcd=3.4.16
  - kubernetes-server=1.34.3
  - kubernetes-client=1.34.3
  - kubernetes-helm=4.2.0
  - nodejs=22.22.3
  - shellcheck=0.11.0
  - ray-default=2.54.0
  - python=3.11
  - jupyterlab=4.6.4
  - postgresql=18.6
  - prometheus=2.34.0
# scripts/test-oldest: kubernetes-server=1.31.4
