# What submit.py puts in place of each ${name} in the requests. Every value here is an example.
region: us-east-1
code: s3://example-bucket/lexscale/code # holds environment.tar.gz and jobs/
logs: s3://example-bucket/lexscale/logs
source: s3://example-bucket/news
warehouse: s3://example-bucket/lexscale/warehouse
corpus: news
max_alpha_drift: "0.02"

# EMR on EC2. The instance profile's role reads and writes the buckets.
subnet: subnet-0123456789abcdef0
service_role: EMR_DefaultRole_V2
instance_profile: lexscale-job

# EMR Serverless. The job's role reads and writes the buckets; the id is printed when the application is made.
application_id: 00example0000000
job_role: arn:aws:iam::123456789012:role/lexscale-job

# For --schedule: a role that EventBridge Scheduler can assume, which may send the request and pass the roles above.
scheduler_role: arn:aws:iam::123456789012:role/lexscale-scheduler
