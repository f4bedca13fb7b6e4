// SPDX-License-Identifier: Apache-2.0
package org.apache.flink.runtime.webmonitor.history.storage;

import org.apache.flink.util.function.ThrowingConsumer;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Optional;

public interface HistoryServerStorage extends Closeable {
    interface Allocator {
        byte[] allocate(int length) throws IOException;
    }
    ArchiveWriter write(ArchiveKey archive) throws IOException;
    Optional<byte[]> read(ArchiveKey archive, EntryKey entry, Allocator allocator) throws IOException;
    default Optional<byte[]> read(ArchiveKey archive, EntryKey entry) throws IOException { return null; }
    void delete(ArchiveKey archive) throws IOException;
    Collection<StoredArchive> list() throws IOException;
    long diskUsage() throws IOException;
    default void reclaim() throws IOException {}
    void saveCatalog(ThrowingConsumer<OutputStream, IOException> content) throws IOException;
    Optional<InputStream> openCatalog() throws IOException;
    void close() throws IOException;
}
