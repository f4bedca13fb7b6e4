// SPDX-License-Identifier: Apache-2.0
package org.apache.flink.runtime.webmonitor.history.storage;

import java.io.Closeable;
import java.io.IOException;

public interface ArchiveWriter extends Closeable {
    void add(EntryKey key, byte[] content) throws IOException;
    StoredArchive commit(byte[] metadata) throws IOException;
    void close() throws IOException;
}
