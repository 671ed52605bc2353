# CreateApplication, for EMR Serverless. It is sent once, and holds the settings that every run shares.
name: lexscale-${corpus}
type: SPARK
releaseLabel: emr-7.13.0
architecture: X86_64 # as the environment was packed
maximumCapacity:
  cpu: 64 vCPU
  memory: 256 GB
schedulerConfiguration:
  maxConcurrentRuns: 1
  queueTimeoutMinutes: 720
monitoringConfiguration:
  s3MonitoringConfiguration:
    logUri: ${logs}
runtimeConfiguration:
  - classification: spark-defaults
    properties:
      spark.archives: ${code}/environment.tar.gz#environment
      spark.emr-serverless.driverEnv.PYSPARK_DRIVER_PYTHON: ./environment/bin/python
      spark.emr-serverless.driverEnv.PYSPARK_PYTHON: ./environment/bin/python
      spark.executorEnv.PYSPARK_PYTHON: ./environment/bin/python
      # Python reaches S3 itself, with the job's role, and takes the region from here.
      spark.emr-serverless.driverEnv.AWS_REGION: ${region}
      spark.executorEnv.AWS_REGION: ${region}
      # Python's memory is the overhead. A worker with 4 cores has at least 8 GB.
      spark.driver.cores: "4"
      spark.driver.memory: 4g
      spark.driver.memoryOverhead: 4g
      spark.executor.cores: "4"
      spark.executor.memory: 3g
      spark.executor.memoryOverhead: 5g
      # Only a catalog, a source table and "sql" need Delta in Spark.
      spark.jars: /usr/share/aws/delta/lib/delta-spark.jar,/usr/share/aws/delta/lib/delta-storage.jar
      spark.sql.extensions: io.delta.sql.DeltaSparkSessionExtension
      spark.sql.catalog.spark_catalog: org.apache.spark.sql.delta.catalog.DeltaCatalog
