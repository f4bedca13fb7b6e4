// SPDX-License-Identifier: Apache-2.0
package org.apache.flink.runtime.webmonitor.history.archive;

public enum ArchiveKind {
    JOB,
    APPLICATION;
    public String collection() { return null; }
    public String overviewPath() { return null; }
}
