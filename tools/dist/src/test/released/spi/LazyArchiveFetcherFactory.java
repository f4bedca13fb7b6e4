// SPDX-License-Identifier: Apache-2.0
package org.apache.flink.runtime.webmonitor.history.fetch;

import org.apache.flink.configuration.Configuration;

import java.util.OptionalLong;

public interface LazyArchiveFetcherFactory {
    String identifier();
    default OptionalLong defaultMaxStoreSize() { return null; }
    LazyArchiveFetcher create(Configuration configuration);
}
