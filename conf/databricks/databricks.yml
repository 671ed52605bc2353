# A bundle for the nightly job. It has never been deployed: docs/deployment.md says what is checked in its place.
#   databricks bundle deploy --var source=/Volumes/main/raw/news,notify=data@example.com
bundle:
  name: lexscale

include:
  - resources/*.job.yml

artifacts:
  lexscale:
    type: whl
    build: python3 -m build --outdir dist ../..

variables:
  source:
    description: The input, a folder in a Volume. An s3:// URI needs an instance profile on the Spark cluster.
  notify:
    description: The address that is told when a run fails, and so when an exponent drifts.
  corpus:
    description: The corpus's name in the tables.
    default: news
  catalog:
    description: A Unity Catalog catalog that exists.
    default: main
  schema:
    description: A schema in it that exists, for the tables.
    default: lexscale
  volume:
    description: A Volume that exists, for the shards and the models.
    default: /Volumes/${var.catalog}/${var.schema}/files
  max_alpha_drift:
    description: The change in Taylor's exponent that fails the run.
    default: "0.02"
  minutes:
    description: How long to train.
    default: "60"
  node_type:
    description: The Spark cluster's machines. Leave 1 GB for each core outside the JVM, for Python.
    default: m6id.2xlarge
  gpu_node_type:
    description: The training machine.
    default: g5.xlarge

targets:
  nightly:
    default: true
