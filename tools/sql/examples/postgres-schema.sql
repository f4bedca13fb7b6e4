-- SPDX-License-Identifier: Apache-2.0
-- For psql: the table that postgres.sql fills.
CREATE TABLE taskmanagers (
  job_id text,
  vertex_id text,
  taskmanager_id text,
  job_name text,
  host text,
  status text,
  end_time timestamp(3), -- UTC
  read_records bigint,
  log_url text,
  PRIMARY KEY (job_id, vertex_id, taskmanager_id)
);
