# Berth's own simple kinds. Each item is a WorkloadKind, as an admin would write it.

# Kubeflow's training operator, 1.9. What follows `kind` here holds for its other kinds, too.
- metadata: {name: jaxjobs.kubeflow.org}
  spec: &training
    group: kubeflow.org
    version: v1
    kind: JAXJob
    podSets:
      - name: worker
        template: /spec/jaxReplicaSpecs/Worker/template
        container: jax
        replicas: /spec/jaxReplicaSpecs/Worker/replicas
    podLabels: &job-and-role
      training.kubeflow.org/job-name: $(name)
      training.kubeflow.org/replica-type: $(podSet)
      training.kubeflow.org/operator-name: jaxjob-controller
    state:
      succeeded: object.status.conditions.exists(c, c.type == 'Succeeded' && c.status == 'True')
      failed: object.status.conditions.exists(c, c.type == 'Failed' && c.status == 'True')
      message: object.status.conditions.filter(c, c.type in ['Succeeded', 'Failed'] && c.status == 'True')[0].message
    stop: {field: /spec/runPolicy/suspend}
    onChange: NewPodsOnly
    kueue: {holds: Workload}
    invalid:
      - when: "!object.spec.jaxReplicaSpecs.Worker.template.spec.containers.exists(c, c.name == 'jax')"
        message: The training operator needs a container named jax.
      - when: object.spec.jaxReplicaSpecs.exists(role, !(role in ['Worker']))
        message: The training operator knows only the role Worker.

- metadata: {name: pytorchjobs.kubeflow.org}
  spec:
    <<: *training
    kind: PyTorchJob
    podSets:
      - name: master
        template: /spec/pytorchReplicaSpecs/Master/template
        container: pytorch
      - name: worker
        template: /spec/pytorchReplicaSpecs/Worker/template
        container: pytorch
        replicas: /spec/pytorchReplicaSpecs/Worker/replicas
        adds: >-
          !has(object.spec.pytorchReplicaSpecs.Master) ? {} : {'initContainers': [{'name': 'init-pytorch', 'resources':
          {'requests': {'cpu': '50m', 'memory': '10Mi'}, 'limits': {'cpu': '100m', 'memory': '20Mi'}}}]}
    podLabels: {<<: *job-and-role, training.kubeflow.org/operator-name: pytorchjob-controller}
    invalid:
      - when: object.spec.pytorchReplicaSpecs.exists(role, !object.spec.pytorchReplicaSpecs[role].template.spec.containers.exists(c, c.name == 'pytorch'))
        message: The training operator needs a container named pytorch in each role.
      - when: object.spec.pytorchReplicaSpecs.exists(role, !(role in ['Master', 'Worker']))
        message: The training operator knows only the roles Master and Worker.
      - when: object.spec.pytorchReplicaSpecs.Master.replicas != 1
        message: The training operator takes just one Master.
      - when: >-
          object.spec.pytorchReplicaSpecs.map(role, object.spec.pytorchReplicaSpecs[role].?replicas.orValue(1)).sum()
          < object.spec.elasticPolicy.minReplicas
        message: It has fewer replicas than elasticPolicy.minReplicas, and would wait for the rest.

- metadata: {name: tfjobs.kubeflow.org}
  spec:
    <<: *training
    kind: TFJob
    podSets:
      - template: /spec/tfReplicaSpecs/*/template
        container: tensorflow
        replicas: /spec/tfReplicaSpecs/*/replicas
    podLabels: {<<: *job-and-role, training.kubeflow.org/operator-name: tfjob-controller}
    invalid:
      - when: object.spec.tfReplicaSpecs.exists(role, !object.spec.tfReplicaSpecs[role].template.spec.containers.exists(c, c.name == 'tensorflow'))
        message: The training operator needs a container named tensorflow in each role.
      - when: has(object.spec.tfReplicaSpecs.Chief) && has(object.spec.tfReplicaSpecs.Master)
        message: The training operator takes a Chief or a Master, and not both.

- metadata: {name: xgboostjobs.kubeflow.org}
  spec:
    <<: *training
    kind: XGBoostJob
    podSets:
      - name: master
        template: /spec/xgbReplicaSpecs/Master/template
        container: xgboost
        count: object.spec.xgbReplicaSpecs.Master.?replicas.orValue(1)
      - name: worker
        template: /spec/xgbReplicaSpecs/Worker/template
        container: xgboost
        replicas: /spec/xgbReplicaSpecs/Worker/replicas
    podLabels: {<<: *job-and-role, training.kubeflow.org/operator-name: xgboostjob-controller}
    invalid:
      - when: object.spec.xgbReplicaSpecs.exists(role, !object.spec.xgbReplicaSpecs[role].template.spec.containers.exists(c, c.name == 'xgboost'))
        message: The training operator needs a container named xgboost in each role.
      - when: object.spec.xgbReplicaSpecs.exists(role, !(role in ['Master', 'Worker']))
        message: The training operator knows only the roles Master and Worker.
      - when: "!has(object.spec.xgbReplicaSpecs.Master) || object.spec.xgbReplicaSpecs.Master.replicas != 1"
        message: The training operator needs just one Master.

- metadata: {name: paddlejobs.kubeflow.org}
  spec:
    <<: *training
    kind: PaddleJob
    podSets:
      - name: master
        template: /spec/paddleReplicaSpecs/Master/template
        container: paddle
        count: object.spec.paddleReplicaSpecs.Master.?replicas.orValue(1)
      - name: worker
        template: /spec/paddleReplicaSpecs/Worker/template
        container: paddle
        replicas: /spec/paddleReplicaSpecs/Worker/replicas
    podLabels: {<<: *job-and-role, training.kubeflow.org/operator-name: paddlejob-controller}
    invalid:
      - when: object.spec.paddleReplicaSpecs.exists(role, !object.spec.paddleReplicaSpecs[role].template.spec.containers.exists(c, c.name == 'paddle'))
        message: The training operator needs a container named paddle in each role.
      - when: object.spec.paddleReplicaSpecs.exists(role, !(role in ['Master', 'Worker']))
        message: The training operator knows only the roles Master and Worker.

# The MPI operator, 0.8, serves v2beta1. The training operator serves v1, with other labels.
- metadata: {name: mpijobs.kubeflow.org}
  spec:
    <<: *training
    version: v2beta1
    kind: MPIJob
    podSets:
      - name: launcher
        when: object.?apiVersion.orValue('') != 'kubeflow.org/v1'
        template: /spec/mpiReplicaSpecs/Launcher/template
        helper: "!object.spec.?runLauncherAsWorker.orValue(false)"
        podLabels: &v2beta1 {training.kubeflow.org/operator-name: mpi-operator, training.kubeflow.org/job-role: $(podSet)}
      - &worker
        name: worker
        when: object.?apiVersion.orValue('') != 'kubeflow.org/v1'
        template: /spec/mpiReplicaSpecs/Worker/template
        count: object.spec.mpiReplicaSpecs.Worker.?replicas.orValue(0)
        replicas: /spec/mpiReplicaSpecs/Worker/replicas
        podLabels: *v2beta1
      - name: launcher
        when: object.apiVersion == 'kubeflow.org/v1'
        template: /spec/mpiReplicaSpecs/Launcher/template
        helper: true
        podLabels: &v1 {training.kubeflow.org/operator-name: mpijob-controller, training.kubeflow.org/replica-type: $(podSet)}
        adds: >-
          {'initContainers': [{'name': 'kubectl-delivery', 'resources':
          {'limits': {'cpu': '100m', 'memory': '512Mi', 'ephemeral-storage': '5Gi'}}}]}
      - {<<: *worker, when: object.apiVersion == 'kubeflow.org/v1', podLabels: *v1}
    podLabels: {training.kubeflow.org/job-name: $(name)}
    kueue: {holds: Workload, when: "object.?apiVersion.orValue('') != 'kubeflow.org/v1'"}
    invalid:
      - when: "!has(object.spec.mpiReplicaSpecs.Launcher) || object.spec.mpiReplicaSpecs.Launcher.replicas != 1"
        message: An MPIJob needs just one Launcher.
      - when: object.apiVersion != 'kubeflow.org/v1' && object.spec.mpiReplicaSpecs.Worker.?replicas.orValue(0) < 1 && has(object.spec.mpiReplicaSpecs.Worker)
        message: The MPI operator needs at least one replica of a Worker.

# LeaderWorkerSet 0.10. Its replicas are groups, and a group's size counts its leader.
- metadata: {name: leaderworkersets.leaderworkerset.x-k8s.io}
  spec:
    group: leaderworkerset.x-k8s.io
    version: v1
    kind: LeaderWorkerSet
    podSets:
      - name: leader
        template: /spec/leaderWorkerTemplate/leaderTemplate
        replicas: /spec/replicas
        podLabels: {leaderworkerset.sigs.k8s.io/worker-index: "0"}
      - name: worker
        when: has(object.spec.leaderWorkerTemplate.leaderTemplate)
        template: /spec/leaderWorkerTemplate/workerTemplate
        count: object.spec.?replicas.orValue(1) * (object.spec.leaderWorkerTemplate.?size.orValue(1) - 1)
        replicas: /spec/replicas
      - name: main
        when: "!has(object.spec.leaderWorkerTemplate.leaderTemplate)"
        template: /spec/leaderWorkerTemplate/workerTemplate
        count: object.spec.?replicas.orValue(1) * object.spec.leaderWorkerTemplate.?size.orValue(1)
        replicas: /spec/replicas
    podLabels: {leaderworkerset.sigs.k8s.io/name: $(name)}
    exclusive:
      topologyKey: object.metadata.annotations['leaderworkerset.sigs.k8s.io/exclusive-topology']
      groups: object.spec.?replicas.orValue(1)
      label: leaderworkerset.sigs.k8s.io/group-key
    volumeClaimTemplates: /spec/leaderWorkerTemplate/volumeClaimTemplates
    onChange: Rolling
    kueue: {holds: Pods}
    unknown:
      - when: "'leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology' in object.metadata.annotations"
        message: Berth does not check that each subgroup finds a topology domain of its own.

# Kubeflow's notebook controller, 1.11. The template has no metadata: the pod gets the Notebook's.
- metadata: {name: notebooks.kubeflow.org}
  spec:
    group: kubeflow.org
    version: v1
    kind: Notebook
    podSets:
      - {name: main, template: /spec/template, metadata: /metadata}
    podLabels: {notebook-name: $(name)}
    stop: {annotation: kubeflow-resource-stopped}
    kueue: {holds: Pods}

# Volcano 1.15.
- metadata: {name: jobs.batch.volcano.sh}
  spec:
    group: batch.volcano.sh
    version: v1alpha1
    kind: Job
    podSets:
      - template: /spec/tasks/*/template
        count: entry.?replicas.orValue(0)
        replicas: /spec/tasks/*/replicas
        adds: >-
          {'schedulerName': object.spec.?schedulerName.orValue('volcano'),
          'priorityClassName': object.spec.?priorityClassName.orValue(''),
          'volumes': object.spec.?volumes.orValue([]).map(v, has(v.volumeClaimName),
          {'name': 'claim-' + string(size(object.spec.volumes.filter(w, w.mountPath < v.mountPath))),
          'persistentVolumeClaim': {'claimName': v.volumeClaimName}})}
    podLabels: {volcano.sh/job-name: $(name), volcano.sh/task-spec: $(podSet)}
    # With a lower minimum it starts with some of its pods.
    gang: >-
      (object.spec.?minAvailable.orValue(0) > 0 ? object.spec.minAvailable
      : object.spec.tasks.map(task, task.?minAvailable.orValue(task.?replicas.orValue(0))).sum())
      >= object.spec.tasks.map(task, task.?replicas.orValue(0)).sum()
    state:
      succeeded: object.status.state.phase == 'Completed'
      failed: object.status.state.phase in ['Failed', 'Terminated']
      stopped: object.status.state.phase in ['Aborting', 'Aborted']
      message: object.status.state.message
    onChange: Refused
    invalid:
      - when: object.spec.minAvailable > object.spec.tasks.map(task, task.?replicas.orValue(0)).sum()
        message: Volcano refuses a minAvailable above the replicas of all tasks.
      - when: object.spec.tasks.exists(task, task.minAvailable > task.?replicas.orValue(0))
        message: Volcano refuses a task whose minAvailable is above its replicas.
