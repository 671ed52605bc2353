"""The deployment files, read as their platforms read them."""

import re
import runpy
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

import yaml

ROOT = Path(__file__).parents[2]
BUNDLE = ROOT / "conf/databricks"
SUBMIT = runpy.run_path(str(ROOT / "conf/emr/submit.py"))
EMR_VARIABLES = yaml.safe_load((ROOT / "conf/emr/variables.yml").read_bytes())


def bundle():
    return yaml.safe_load((BUNDLE / "databricks.yml").read_bytes())


def databricks_job(run_id=1, **given):
    """The bundle's one job, with its variables and the run's id filled in."""
    declared = bundle()["variables"]
    assert given.keys() <= declared.keys()
    values = {name: variable["default"] for name, variable in declared.items() if "default" in variable} | given

    def filled(text):
        return re.sub(r"\$\{var\.(\w+)\}", lambda match: filled(str(values[match[1]])), text)

    (path,) = (path for pattern in bundle()["include"] for path in BUNDLE.glob(pattern))
    text = filled(path.read_text()).replace("{{job.run_id}}", str(run_id))
    assert not re.search(r"\$\{|\{\{", text)
    (job,) = yaml.safe_load(text)["resources"]["jobs"].values()
    return job


def databricks_tasks(run_id=1, **given):
    """Each task's python_wheel_task by its key, in an order that Databricks might run them in."""
    tasks = {task["task_key"]: task for task in databricks_job(run_id, **given)["tasks"]}
    needs = {key: [need["task_key"] for need in task.get("depends_on", [])] for key, task in tasks.items()}
    return {key: tasks[key]["python_wheel_task"] for key in TopologicalSorter(needs).static_order()}


class Submission(NamedTuple):
    """One call of spark-submit."""

    options: list[str]
    properties: dict[str, str]
    script: str
    arguments: list[str]


def emr_submissions(platform, **given):
    """The analysis and then the vacuum, on "ec2" or "serverless"."""
    assert given.keys() <= EMR_VARIABLES.keys()
    variables = EMR_VARIABLES | {name: str(value) for name, value in given.items()}
    if platform == "serverless":
        (defaults,) = SUBMIT["request"]("serverless-application", variables)["runtimeConfiguration"]
        for name in ("serverless-analyze", "serverless-vacuum"):
            job = SUBMIT["request"](name, variables)["jobDriver"]["sparkSubmit"]
            options = job.get("sparkSubmitParameters", "").split()
            yield Submission(options, defaults["properties"], job["entryPoint"], job["entryPointArguments"])
        return
    request = SUBMIT["request"]("ec2", variables)
    (defaults,) = (one for one in request["Configurations"] if one["Classification"] == "spark-defaults")
    for step in request["Steps"]:
        program, *words = step["HadoopJarStep"]["Args"]
        assert program == "spark-submit"
        script = next(index for index, word in enumerate(words) if word.endswith(".py"))
        yield Submission(words[:script], defaults["Properties"], words[script], words[script + 1 :])
