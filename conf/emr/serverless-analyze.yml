# StartJobRun, for EMR Serverless: the nightly analysis.
name: lexscale-${corpus}-analyze
applicationId: ${application_id}
executionRoleArn: ${job_role}
executionTimeoutMinutes: 720
jobDriver:
  sparkSubmit:
    entryPoint: ${code}/jobs/analyze.py
    entryPointArguments:
      - ${source}
      - --corpus=${corpus}
      - --warehouse=${warehouse}
      - --max-alpha-drift=${max_alpha_drift}
