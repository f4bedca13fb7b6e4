// SPDX-License-Identifier: Apache-2.0
package org.apache.flink.runtime.webmonitor.history.fetch;

public class TryLaterException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    public TryLaterException(String message) {}
}
