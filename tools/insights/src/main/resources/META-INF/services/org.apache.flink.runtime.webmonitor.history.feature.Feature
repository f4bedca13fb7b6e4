# SPDX-License-Identifier: Apache-2.0
org.apache.flink.runtime.webmonitor.history.insights.InsightsFeature
org.apache.flink.runtime.webmonitor.history.recordings.RecordingsFeature
