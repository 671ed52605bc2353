"""The deployment files fit the vendors' own models of their APIs. Nothing leaves this process."""

import json
import os
import re
import typing
from dataclasses import is_dataclass
from enum import Enum

import boto3
import botocore.session
import deployments
import moto
import pytest
import yaml
from botocore.validate import ParamValidator
from databricks.sdk.service.jobs import JobSettings
from deployments import EMR_VARIABLES, ROOT, SUBMIT

REQUIRED = {"source": "/Volumes/main/raw/news", "notify": "data@example.com"}


def databricks_faults(value, model, path="job"):
    """The SDK's own from_dict drops in silence what it does not know, so walk its classes."""
    if typing.get_origin(model) is typing.Union:
        model = typing.get_args(model)[0]
    kind = typing.get_origin(model) or model
    if not isinstance(value, dict if is_dataclass(kind) else str if issubclass(kind, Enum) else kind):
        yield f"{path} has the wrong type"
    elif is_dataclass(kind):
        fields = typing.get_type_hints(kind)
        yield from (f"{path}.{key} is unknown" for key in value.keys() - fields.keys())
        for key, field in fields.items():
            if key in value:
                yield from databricks_faults(value[key], field, f"{path}.{key}")
            elif type(None) not in typing.get_args(field):
                yield f"{path}.{key} is missing"
    elif kind in (list, dict):
        for inner in value.values() if kind is dict else value:
            yield from databricks_faults(inner, typing.get_args(model)[-1], path)
    elif issubclass(kind, Enum) and value not in [member.value for member in kind]:
        yield f"{path} is not allowed"


def aws_faults(service, operation, request):
    """botocore checks keys, types and lower bounds. Its models also hold choices, patterns and upper bounds."""
    shape = botocore.session.get_session().get_service_model(service).operation_model(operation).input_shape
    token = {"clientToken": "made-by-boto3"} if "clientToken" in shape.required_members else {}
    report = ParamValidator().validate(token | request, shape)
    return [report.generate_report()] if report.has_errors() else list(_beyond_botocore(request, shape))


def _beyond_botocore(value, shape):
    rules = shape.metadata
    if "max" in rules and (value if isinstance(value, int) else len(value)) > rules["max"]:
        yield f"{shape.name} is too large"
    if shape.type_name == "string":
        if value not in rules.get("enum", [value]):
            yield f"{shape.name} is not allowed"
        # Java's escapes for ranges of Unicode are not Python's.
        if not re.search(r"\\[up]", pattern := rules.get("pattern", ".*")) and not re.fullmatch(pattern, value):
            yield f"{shape.name} does not match"
    elif shape.type_name == "list":
        for inner in value:
            yield from _beyond_botocore(inner, shape.member)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _beyond_botocore(inner, shape.value if shape.type_name == "map" else shape.members[key])


def spoilt(request, old, new):
    text = json.dumps(request)
    assert old in text
    return json.loads(text.replace(old, new, 1))


def test_the_databricks_job_is_valid_and_guarded():
    job = deployments.databricks_job(**REQUIRED)
    assert list(databricks_faults(job, JobSettings)) == []
    assert (job["max_concurrent_runs"], job["schedule"]["pause_status"]) == (1, "UNPAUSED")
    assert job["email_notifications"]["on_failure"] == [REQUIRED["notify"]]
    runtimes = {cluster["job_cluster_key"]: cluster["new_cluster"]["spark_version"] for cluster in job["job_clusters"]}
    assert [task["task_key"] for task in job["tasks"] if "gpu" in runtimes[task["job_cluster_key"]]] == ["train"]
    assert not any("run_if" in task for task in job["tasks"])


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('"entry_point"', '"entrypoint"', "job.tasks.python_wheel_task.entrypoint is unknown"),
        ('"timezone_id": "UTC", ', "", "job.schedule.timezone_id is missing"),
        ("SINGLE_USER", "ONE_USER", "job.job_clusters.new_cluster.data_security_mode is not allowed"),
        ('"num_workers": 2', '"num_workers": "two"', "job.job_clusters.new_cluster.num_workers has the wrong type"),
    ],
)
def test_a_spoilt_databricks_job_is_caught(old, new, fault):
    assert fault in databricks_faults(spoilt(deployments.databricks_job(**REQUIRED), old, new), JobSettings)


@pytest.mark.parametrize("name", sorted({path.stem for path in ROOT.glob("conf/emr/*.yml")} - {"variables"}))
def test_each_emr_request_is_valid(name):
    assert aws_faults(*SUBMIT["OPERATIONS"][name], SUBMIT["request"](name, EMR_VARIABLES)) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("ec2", '"LogUri"', '"LogURI"', "Unknown parameter"),
        ("ec2", '"true"', "true", "Invalid type"),
        ("ec2", "TERMINATE_CLUSTER", "STOP", "ActionOnFailure is not allowed"),
        ("serverless-application", "64 vCPU", "64 cores", "CpuSize does not match"),
        ("serverless-analyze", "lexscale-", "x" * 300, "is too large"),
    ],
)
def test_a_spoilt_emr_request_is_caught(name, old, new, fault):
    (found,) = aws_faults(*SUBMIT["OPERATIONS"][name], spoilt(SUBMIT["request"](name, EMR_VARIABLES), old, new))
    assert fault in found


def test_the_requests_are_sent_and_scheduled(here, monkeypatch, capsys):
    def submit(*arguments, **changes):
        (here / "mine.yml").write_text(yaml.safe_dump(EMR_VARIABLES | changes))
        SUBMIT["main"]([*arguments, "--variables", "mine.yml"])
        return json.loads(capsys.readouterr().out)

    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with moto.mock_aws():
        session = boto3.Session(region_name=EMR_VARIABLES["region"])
        steps = session.client("emr").list_steps(ClusterId=submit("ec2")["JobFlowId"])["Steps"]
        assert {step["Name"] for step in steps} == {"analyze", "vacuum"}
        application = submit("serverless-application")["applicationId"]
        assert submit("serverless-analyze", application_id=application)["applicationId"] == application

        targets = {}
        for name in ("ec2", "serverless-analyze"):
            request = submit(name, "--schedule", "cron(0 2 * * ? *)", "--print")
            assert aws_faults("scheduler", "CreateSchedule", request) == []
            submit(name, "--schedule", "cron(0 2 * * ? *)")
            target = session.client("scheduler").get_schedule(Name=request["Name"])["Target"]
            targets[target["Arn"].removeprefix("arn:aws:scheduler:::aws-sdk:")] = json.loads(target["Input"])
    assert targets["emr:runJobFlow"] == submit("ec2", "--print")
    assert targets["emrserverless:startJobRun"]["JobDriver"]["SparkSubmit"]["EntryPoint"].endswith("analyze.py")
    assert targets["emrserverless:startJobRun"]["ClientToken"]
