// SPDX-License-Identifier: Apache-2.0
package org.apache.flink.runtime.webmonitor.history.storage;

import java.io.IOException;

public interface HistoryServerStorageFactory {
    String identifier();
    default int formatVersion() { return 0; }
    HistoryServerStorage open(StorageContext context) throws IOException;
}
