// SPDX-License-Identifier: Apache-2.0
package org.apache.flink.runtime.webmonitor.history.storage;

import java.io.IOException;

public class CorruptStoreException extends IOException {
    private static final long serialVersionUID = 1L;
    public CorruptStoreException(String message) {}
    public CorruptStoreException(String message, Throwable cause) {}
}
