// SPDX-License-Identifier: Apache-2.0
package org.apache.flink.runtime.webmonitor.history.storage;

public final class StoredArchive {
    public StoredArchive(ArchiveKey key, long size, byte[] metadata) {}
    public ArchiveKey key() { return null; }
    public long size() { return 0; }
    public byte[] metadata() { return null; }
}
