// SPDX-License-Identifier: Apache-2.0
package org.apache.flink.runtime.webmonitor.history.storage;

import org.apache.flink.configuration.ReadableConfig;

import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;

public interface StorageContext {
    Path directory(String name) throws IOException;
    boolean isKept();
    OptionalLong maxSize();
    ReadableConfig configuration();
}
