<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: Apache-2.0 -->
<!-- Every mode is spelt out, so that the archive does not depend on the builder's umask. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>release</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
      <includes>
        <include>*:flink-historyserver-insights</include>
        <include>*:flink-historyserver-lazy</include>
        <include>*:flink-historyserver-storage</include>
        <include>*:flink-historyserver-storage-rocksdb</include>
      </includes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>opt</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
      <includes>
        <include>*:flink-sql-connector-history</include>
        <include>*:flink-historyserver-cli</include>
      </includes>
    </dependencySet>
  </dependencySets>

  <files>
    <file>
      <source>../install</source>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>../flink-history</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
  </files>

  <fileSets>
    <!-- What bin/flink-history needs of Flink where there is no distribution. -->
    <fileSet>
      <directory>../cli/target/flink</directory>
      <outputDirectory>opt/flink</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>../deploy</directory>
      <outputDirectory>deploy</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>src/main/content</directory>
      <outputDirectory/>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>../..</directory>
      <outputDirectory/>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
      <includes>
        <include>LICENSE</include>
        <include>NOTICE</include>
        <include>README.md</include>
        <include>FLIP.md</include>
        <include>docs/**</include>
        <include>tools/sql/examples/*</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
