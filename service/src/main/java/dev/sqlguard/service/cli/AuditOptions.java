package dev.sqlguard.service.cli;

import dev.sqlguard.service.audit.AuditLog;
import dev.sqlguard.service.guard.Audit;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the audit log. A picocli mixin. */
public final class AuditOptions {
  @Option(
      names = "--audit-log",
      paramLabel = "FILE",
      description = "Append each decision to FILE. A check that cannot be recorded fails.")
  private @Nullable Path file;

  @Option(
      names = "--audit-keep-values",
      description = "Record whole requests and findings, personal data and secrets included.")
  private boolean keepValues;

  /** Opens the log, for a guard to take over. */
  public Audit open() {
    if (file == null) {
      if (keepValues) {
        throw new UsageException("--audit-keep-values needs --audit-log");
      }
      return Audit.NONE;
    }
    try {
      return AuditLog.open(file, keepValues);
    } catch (IOException e) {
      throw new UsageException("--audit-log " + file + ": " + AuditLog.reason(e), e);
    }
  }

  public boolean given() {
    return file != null || keepValues;
  }
}
