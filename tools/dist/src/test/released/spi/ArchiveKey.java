// SPDX-License-Identifier: Apache-2.0
package org.apache.flink.runtime.webmonitor.history.storage;

public final class ArchiveKey {
    public enum Kind {
        JOB,
        APPLICATION;
        public String collection() { return null; }
    }
    private ArchiveKey() {}
    public static ArchiveKey of(Kind kind, String id) { return null; }
    public Kind kind() { return null; }
    public String id() { return null; }
}
