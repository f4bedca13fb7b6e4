// SPDX-License-Identifier: Apache-2.0
package org.apache.flink.runtime.webmonitor.history.fetch;

import org.apache.flink.runtime.webmonitor.history.archive.ArchiveId;

public final class ListedJob {
    private ListedJob() {}
    public ArchiveId id() { return null; }
    public String name() { return null; }
    public String state() { return null; }
    public long startTime() { return 0; }
    public long endTime() { return 0; }
    public String source() { return null; }
    public long archiveSize() { return 0; }
}
