// SPDX-License-Identifier: Apache-2.0
package org.apache.flink.runtime.webmonitor.history.fetch;

import org.apache.flink.runtime.webmonitor.history.archive.ArchiveId;
import org.apache.flink.runtime.webmonitor.history.archive.ArchiveKind;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

public interface LazyArchiveFetcher {
    List<ArchiveId> loadAhead(ArchiveKind kind, List<ArchiveId> newestFirst);
    default CompletableFuture<Void> fetch(ArchiveId id, Supplier<CompletableFuture<Void>> load) { return null; }
}
