"""Send one of the requests in this folder to EMR, now or on a schedule. It needs boto3 and PyYAML.

python conf/emr/submit.py ec2
python conf/emr/submit.py ec2 --schedule 'cron(0 2 * * ? *)'
python conf/emr/submit.py ec2 --print
"""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any

import boto3
import yaml
from botocore import xform_name

FOLDER = Path(__file__).parent
OPERATIONS = {
    "ec2": ("emr", "RunJobFlow"),
    "serverless-application": ("emr-serverless", "CreateApplication"),
    "serverless-analyze": ("emr-serverless", "StartJobRun"),
    "serverless-vacuum": ("emr-serverless", "StartJobRun"),
}


def request(name: str, variables: Mapping[str, Any]) -> dict[str, Any]:
    """The request of that name, with its variables filled in."""
    return dict(_filled(yaml.safe_load((FOLDER / f"{name}.yml").read_bytes()), variables))


def schedule(name: str, variables: Mapping[str, Any], expression: str) -> dict[str, Any]:
    """The request for an EventBridge schedule that sends that one."""
    (service, operation), body = OPERATIONS[name], request(name, variables)
    if operation == "StartJobRun":  # The scheduler capitalises every API's keys, and makes up no token as boto3 does.
        body = _capitalised(body) | {"ClientToken": "<aws.scheduler.execution-id>"}
    action = f"{service.replace('-', '')}:{operation[0].lower()}{operation[1:]}"
    return {
        "Name": body["Name"],
        "ScheduleExpression": expression,
        "FlexibleTimeWindow": {"Mode": "OFF"},
        "Target": {
            "Arn": f"arn:aws:scheduler:::aws-sdk:{action}",
            "RoleArn": variables["scheduler_role"],
            "Input": json.dumps(body),
        },
    }


def _filled(value: Any, variables: Mapping[str, Any]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(inner, variables) for key, inner in value.items()}
    if isinstance(value, list):
        return [_filled(inner, variables) for inner in value]
    return Template(value).substitute(variables) if isinstance(value, str) else value


def _capitalised(value: Any) -> Any:
    if isinstance(value, list):
        return [_capitalised(inner) for inner in value]
    if not isinstance(value, dict):
        return value
    own_keys = ("properties", "tags")  # These hold the user's keys, and not the API's.
    return {key[0].upper() + key[1:]: inner if key in own_keys else _capitalised(inner) for key, inner in value.items()}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("request", choices=OPERATIONS)
    parser.add_argument("--variables", type=Path, default=FOLDER / "variables.yml", metavar="FILE")
    parser.add_argument("--schedule", metavar="EXPRESSION", help="make a schedule that sends it; times are in UTC")
    parser.add_argument("--print", action="store_true", help="print the JSON, and send nothing")
    args = parser.parse_args(arguments)
    if args.schedule and args.request == "serverless-application":
        parser.error("an application is made once; schedule serverless-analyze")
    variables = yaml.safe_load(args.variables.read_bytes())
    service, operation = ("scheduler", "CreateSchedule") if args.schedule else OPERATIONS[args.request]
    try:
        region = variables["region"]
        body = schedule(args.request, variables, args.schedule) if args.schedule else request(args.request, variables)
    except KeyError as name:
        parser.error(f"{args.variables} has no {name}")
    if not args.print:
        body = getattr(boto3.Session().client(service, region), xform_name(operation))(**body)
        del body["ResponseMetadata"]
    print(json.dumps(body, indent=2))


if __name__ == "__main__":
    main()
