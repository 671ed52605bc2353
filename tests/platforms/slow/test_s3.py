"""The EMR requests under spark-submit: Spark 3.5 with the packed environment, and everything in a bucket on loopback.

What only EMR has is left out: YARN, and its own jars for Delta and S3, whose open counterparts are used.
"""

import json
import re
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

import boto3
import deployments
import nights
import pytest
import tables
from moto.server import DomainDispatcherApplication, create_backend_app
from programs import LOOPBACK, SMALL, as_options, run, surroundings
from werkzeug.serving import make_server

PACKAGES = "io.delta:delta-spark_2.12:3.3.2,org.apache.hadoop:hadoop-aws:3.3.4"
DRIVER_VARIABLE = re.compile(r"spark\.(?:yarn\.appMasterEnv|emr-serverless\.driverEnv)\.(\w+)")


class Store:
    """moto's S3, which notes who signs each request, and hands out a role's keys as a container's host does."""

    def __init__(self):
        self._moto, self.signers = DomainDispatcherApplication(create_backend_app), set()
        self.server = make_server("127.0.0.1", 0, self._answer, threaded=True)
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def variables(self, **added):
        return surroundings(
            AWS_ENDPOINT_URL=self.url,
            AWS_CONFIG_FILE="none",
            AWS_SHARED_CREDENTIALS_FILE="none",
            # A client that found no keys would ask here, and not at a real metadata address.
            AWS_METADATA_ENDPOINT=self.url,
            AWS_EC2_METADATA_SERVICE_ENDPOINT=self.url,
            **added,
        )

    def _answer(self, environ, start_response):
        if environ["PATH_INFO"] == "/role":
            end = (datetime.now(UTC) + timedelta(hours=6)).strftime("%Y-%m-%dT%H:%M:%SZ")
            keys = {"AccessKeyId": "role", "SecretAccessKey": "dummy", "Token": "dummy", "Expiration": end}
            start_response("200 OK", [("Content-Type", "application/json")])
            return [json.dumps(keys).encode()]
        key = re.search(r"Credential=(\w+)/", environ.get("HTTP_AUTHORIZATION", ""))
        client = re.search(r"aws-sdk-cpp|object_store|delta|Hadoop|Boto3|$", environ.get("HTTP_USER_AGENT", ""))
        self.signers.add((client[0], key and key[1]))
        return self._moto(environ, start_response)


@pytest.fixture
def store(monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    store = Store()
    threading.Thread(target=store.server.serve_forever, daemon=True).start()
    yield store
    store.server.shutdown()
    store.server.server_close()


def mirror(folder, bucket, prefix):
    """Make the bucket hold the folder's files, and leave those alone that it has already."""
    wanted = {f"{prefix}/{path.relative_to(folder)}": path.read_bytes() for path in Path(folder).rglob("*.*")}
    for found in bucket.objects.filter(Prefix=f"{prefix}/"):
        if wanted.get(found.key) == found.get()["Body"].read():
            del wanted[found.key]
        else:
            found.delete()
    for key, content in wanted.items():
        bucket.put_object(Key=key, Body=content)


def download(bucket, prefix, folder):
    for found in bucket.objects.filter(Prefix=f"{prefix}/"):
        if not found.key.endswith("/"):
            (path := Path(folder, found.key.removeprefix(f"{prefix}/"))).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(found.get()["Body"].read())
    return Path(folder)


def fetch_jars(spark_home):
    """spark-submit reads the job's script from the bucket before it heeds --packages, so they go on its class path."""
    Path("nothing.py").touch()
    properties = {"spark.jars.packages": PACKAGES, "spark.jars.ivy": Path("ivy").absolute()}
    run(
        spark_home / "bin/spark-submit",
        *as_options(properties),
        "nothing.py",
        variables=surroundings(SPARK_HOME=spark_home),
    )


def submit(job, spark_home, store, credentials):
    properties = {key: value for key, value in job.properties.items() if key != "spark.jars"} | LOOPBACK | SMALL
    properties |= {
        "spark.driver.extraClassPath": Path("ivy/jars/*").absolute(),
        "spark.hadoop.fs.s3.impl": "org.apache.hadoop.fs.s3a.S3AFileSystem",
        "spark.hadoop.fs.s3a.endpoint": store.url,
        "spark.hadoop.fs.s3a.endpoint.region": "us-east-1",
        "spark.hadoop.fs.s3a.path.style.access": "true",
        "spark.hadoop.fs.s3a.aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "spark.hadoop.fs.s3a.access.key": "hadoop",
        "spark.hadoop.fs.s3a.secret.key": "dummy",
    }
    own = {name[1]: value for key, value in properties.items() if (name := DRIVER_VARIABLE.fullmatch(key))}
    variables = store.variables(SPARK_HOME=spark_home, **credentials, **own)
    options = [option for option in job.options if option != "--deploy-mode=cluster"]
    command = [spark_home / "bin/spark-submit", "--master=local[2]", *as_options(properties), *options]
    return run(*command, job.script, *job.arguments, variables=variables)


def test_a_night_by_each_platforms_requests(store, packed, oldest, here):
    keys = {"aws_access_key_id": "test", "aws_secret_access_key": "dummy", "region_name": "us-east-1"}
    bucket = boto3.Session(**keys).resource("s3", endpoint_url=store.url).create_bucket(Bucket="texts")
    mirror(packed / "jobs", bucket, "code/jobs")
    bucket.upload_file(str(packed / "dist/environment.tar.gz"), "code/environment.tar.gz")
    Path("environment").symlink_to(packed / "dist/environment")  # EMR unpacks it for the driver too.
    (spark_home,) = oldest.parent.glob("lib/*/site-packages/pyspark")
    fetch_jars(spark_home)
    places = {name: f"s3://texts/{name}" for name in ("code", "source", "warehouse")}
    in_variables = {"AWS_ACCESS_KEY_ID": "role", "AWS_SECRET_ACCESS_KEY": "dummy"}
    # With an endpoint of its own, deltalake has to be told to look for a role as it does on AWS.
    from_the_host = {"AWS_CONTAINER_CREDENTIALS_FULL_URI": f"{store.url}/role", "AWS_FORCE_CREDENTIAL_LOAD": "true"}

    for platform, night, credentials in (
        ("ec2", nights.first, in_variables),
        ("serverless", nights.second, from_the_host),
    ):
        analyze, vacuum = deployments.emr_submissions(platform, max_alpha_drift=1, **places)
        night("news")
        mirror("news", bucket, "source")
        submit(analyze, spark_home, store, credentials)
        local = ["analyze", places["source"], "--corpus=news", f"--warehouse=fresh-{platform}"]
        run("environment/bin/lexscale", *local, variables=store.variables(AWS_REGION="us-east-1", **in_variables))
        found = download(bucket, "warehouse", platform)
        nights.assert_same_rows(found, f"fresh-{platform}")
    assert nights.runs(found, "files_read", "files_reused") == nights.READ_AND_REUSED
    assert nights.runs(found, "engine") == [("spark",)] * 2

    left = f"warehouse/{nights.leave_a_shard(found).relative_to(found)}"
    bucket.put_object(Key=left, Body=b"")
    submit(vacuum, spark_home, store, credentials)
    assert left not in {one.key for one in bucket.objects.all()}

    query = ["sql", "select concat(tokens, ' on ', version()) from texts", f"--warehouse={places['warehouse']}"]
    answer = submit(vacuum._replace(arguments=query), spark_home, store, credentials)
    assert f"{tables.rows(found, 'texts')[0]['tokens']} on 3.5." in answer
    assert store.signers == {("Boto3", "test"), ("Hadoop", "hadoop"), ("aws-sdk-cpp", "role"), ("object_store", "role")}
