-- SPDX-License-Identifier: Apache-2.0
CREATE TEMPORARY TABLE archived (
  job_id STRING,
  vertex_id STRING,
  taskmanager_id STRING,
  job_name STRING,
  host STRING,
  status STRING,
  end_time TIMESTAMP(3),
  read_records BIGINT,
  log_url STRING
) WITH (
  'connector' = 'flink-history',
  'path' = 'file:///var/flink/archives',
  'table' = 'taskmanagers',
  'historyserver.log.taskmanager.url-pattern' = 'https://logs.example.com/<host>/<tmid>'
);

CREATE TEMPORARY TABLE postgres (
  job_id STRING,
  vertex_id STRING,
  taskmanager_id STRING,
  job_name STRING,
  host STRING,
  status STRING,
  end_time TIMESTAMP(3),
  read_records BIGINT,
  log_url STRING,
  PRIMARY KEY (job_id, vertex_id, taskmanager_id) NOT ENFORCED
) WITH (
  'connector' = 'jdbc',
  'url' = 'jdbc:postgresql://localhost:5432/postgres',
  'table-name' = 'taskmanagers',
  'username' = 'flink',
  'password' = 'change-me'
);

SET 'table.dml-sync' = 'true';
INSERT INTO postgres SELECT * FROM archived WHERE taskmanager_id IS NOT NULL;
