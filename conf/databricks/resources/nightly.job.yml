resources:
  jobs:
    nightly:
      name: lexscale ${var.corpus}
      schedule:
        quartz_cron_expression: 0 0 2 * * ?
        timezone_id: UTC
        pause_status: UNPAUSED
      max_concurrent_runs: 1
      queue:
        enabled: true
      timeout_seconds: 43200
      email_notifications:
        on_failure:
          - ${var.notify}

      job_clusters:
        - job_cluster_key: spark
          new_cluster:
            spark_version: 17.3.x-scala2.13
            node_type_id: ${var.node_type}
            num_workers: 2
            data_security_mode: SINGLE_USER
            runtime_engine: STANDARD # The work is in Python, where Photon cannot help.
        - job_cluster_key: gpu
          new_cluster:
            spark_version: 17.3.x-gpu-ml-scala2.13
            node_type_id: ${var.gpu_node_type}
            num_workers: 0
            data_security_mode: SINGLE_USER
            spark_conf:
              spark.databricks.cluster.profile: singleNode
              spark.master: local[*]
            custom_tags:
              ResourceClass: SingleNode

      # Each task needs the one before it to succeed. The last tasks decide a run's status, so one that ran after a
      # failure would hide the failure from the notification.
      tasks:
        - task_key: analyze
          job_cluster_key: spark
          libraries:
            - whl: ../dist/*.whl
          python_wheel_task:
            package_name: lexscale
            entry_point: lexscale-job
            parameters:
              - analyze
              - ${var.source}
              - --corpus=${var.corpus}
              - --warehouse=${var.volume}/warehouse
              - --catalog=${var.catalog}.${var.schema}
              - --max-alpha-drift=${var.max_alpha_drift}

        - task_key: vacuum
          depends_on:
            - task_key: analyze
          job_cluster_key: spark
          libraries:
            - whl: ../dist/*.whl
          python_wheel_task:
            package_name: lexscale
            entry_point: lexscale-job
            parameters:
              - vacuum
              - --warehouse=${var.volume}/warehouse

        # A model belongs to one text, and the text grows, so each run has a folder of its own. A repair keeps the
        # run's id, and so goes on from the checkpoint.
        - task_key: prepare
          depends_on:
            - task_key: analyze
          job_cluster_key: spark
          libraries:
            - whl: ../dist/*.whl
          python_wheel_task:
            package_name: lexscale
            entry_point: lexscale-job
            parameters:
              - prepare
              - ${var.source}
              - --out=${var.volume}/models/{{job.run_id}}

        - task_key: train
          depends_on:
            - task_key: prepare
          job_cluster_key: gpu
          libraries:
            - whl: ../dist/*.whl
          python_wheel_task:
            package_name: lexscale
            entry_point: lexscale-job
            parameters:
              - train
              - --out=${var.volume}/models/{{job.run_id}}
              - --minutes=${var.minutes}
