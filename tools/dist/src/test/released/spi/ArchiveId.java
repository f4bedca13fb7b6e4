// SPDX-License-Identifier: Apache-2.0
package org.apache.flink.runtime.webmonitor.history.archive;

import java.util.Optional;

public final class ArchiveId implements Comparable<ArchiveId> {
    public static final int LENGTH = 32;
    private ArchiveId() {}
    public static Optional<ArchiveId> parse(ArchiveKind kind, String text) { return null; }
    public ArchiveKind kind() { return null; }
    public ArchiveId as(ArchiveKind otherKind) { return null; }
    public boolean startsWith(String prefix) { return false; }
    public int compareTo(ArchiveId other) { return 0; }
}
