// SPDX-License-Identifier: Apache-2.0
package org.apache.flink.runtime.webmonitor.history.storage;

public final class EntryKey {
    public static final int MAX_LENGTH = 1024;
    private EntryKey() {}
    public static EntryKey of(String name) { return null; }
    public String name() { return null; }
}
