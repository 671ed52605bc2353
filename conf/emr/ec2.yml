# RunJobFlow, for EMR on EC2: a cluster that analyses the corpus, vacuums, and ends.
Name: lexscale-${corpus}
ReleaseLabel: emr-7.13.0
Applications:
  - Name: Spark
LogUri: ${logs}
ServiceRole: ${service_role}
JobFlowRole: ${instance_profile}
Tags:
  # EMR's managed policy lets the service role touch only what has this tag. The subnet needs it too.
  - Key: for-use-with-amazon-emr-managed-policies
    Value: "true"
Instances:
  Ec2SubnetId: ${subnet}
  KeepJobFlowAliveWhenNoSteps: false
  InstanceGroups:
    - InstanceRole: MASTER
      InstanceType: m6i.xlarge
      InstanceCount: 1
    - InstanceRole: CORE
      InstanceType: m6i.2xlarge
      InstanceCount: 2
Configurations:
  # Only a catalog, a source table and "sql" need Delta in Spark.
  - Classification: delta-defaults
    Properties:
      delta.enabled: "true"
  - Classification: spark-defaults
    Properties:
      spark.pyspark.python: ./environment/bin/python
      # Python reaches S3 itself, with the instance profile, and takes the region from here.
      spark.yarn.appMasterEnv.AWS_REGION: ${region}
      spark.executorEnv.AWS_REGION: ${region}
      # Python's memory is the overhead, and YARN kills a container that goes over it.
      spark.driver.memory: 2g
      spark.driver.memoryOverhead: 4g
      spark.executor.cores: "4"
      spark.executor.memory: 3g
      spark.executor.memoryOverhead: 5g
      # A run that drifted would only fail again.
      spark.yarn.maxAppAttempts: "1"
Steps:
  - Name: analyze
    ActionOnFailure: TERMINATE_CLUSTER
    HadoopJarStep:
      Jar: command-runner.jar
      Args:
        - spark-submit
        - --deploy-mode=cluster
        - --archives=${code}/environment.tar.gz#environment
        - ${code}/jobs/analyze.py
        - ${source}
        - --corpus=${corpus}
        - --warehouse=${warehouse}
        - --max-alpha-drift=${max_alpha_drift}
  - Name: vacuum
    ActionOnFailure: TERMINATE_CLUSTER
    HadoopJarStep:
      Jar: command-runner.jar
      Args:
        - spark-submit
        - --deploy-mode=cluster
        - --archives=${code}/environment.tar.gz#environment
        - ${code}/jobs/run.py
        - vacuum
        - --warehouse=${warehouse}
