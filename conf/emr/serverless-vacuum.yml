# StartJobRun, for EMR Serverless: frees what no table refers to. Once a week is enough.
name: lexscale-${corpus}-vacuum
applicationId: ${application_id}
executionRoleArn: ${job_role}
executionTimeoutMinutes: 120
jobDriver:
  sparkSubmit:
    entryPoint: ${code}/jobs/run.py
    entryPointArguments:
      - vacuum
      - --warehouse=${warehouse}
