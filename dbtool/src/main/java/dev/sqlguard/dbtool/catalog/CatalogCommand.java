package dev.sqlguard.dbtool.catalog;

import dev.sqlguard.dbtool.db.Database;
import dev.sqlguard.dbtool.db.DatabaseOptions;
import dev.sqlguard.service.cli.Plugin;
import dev.sqlguard.service.cli.Terminal;
import dev.sqlguard.service.cli.UsageException;
import dev.sqlguard.service.config.snapshot.Snapshot;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Writes a snapshot of a database's catalog. */
@Command(
    name = "catalog",
    description =
        "Write a snapshot of a database's keys, views, triggers, functions and sizes, for a"
            + " policy file. It holds no row data.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class CatalogCommand implements Callable<Integer>, Plugin {
  @Spec private CommandSpec spec;
  @Mixin private DatabaseOptions options;

  @Option(
      names = {"-o", "--out"},
      paramLabel = "FILE",
      description =
          "Write to FILE, not to standard output. If it holds a snapshot, the sensitivity that it"
              + " gives each column is kept.")
  private @Nullable Path out;

  @Option(names = "--ddl", description = "Print the snapshot as text for context.schema.")
  private boolean ddl;

  @Override
  public Integer call() {
    Snapshot snapshot = take(options.database());
    if (out != null) {
      snapshot = save(snapshot, out);
    }
    if (ddl || out == null) {
      PrintWriter printer = spec.commandLine().getOut();
      printer.print(ddl ? snapshot.schema() : snapshot.json());
      printer.flush();
    }
    summarise(snapshot, spec.commandLine().getErr());
    return 0;
  }

  private static Snapshot take(Database database) {
    try (Connection connection = database.openReadOnly()) {
      return CatalogReader.read(connection);
    } catch (SQLException e) {
      throw new UsageException(database.describe(e), e);
    }
  }

  /** A file that cannot be read is not replaced: it may hold corrections, or be something else. */
  private static Snapshot save(Snapshot fresh, Path file) {
    try {
      boolean earlier = Files.isRegularFile(file) && Files.size(file) > 0;
      Snapshot snapshot = earlier ? Labels.keeping(Snapshot.read(file), fresh) : fresh;
      snapshot.write(file);
      return snapshot;
    } catch (IOException e) {
      throw new UsageException(e.getMessage() + ". Nothing was written.", e);
    }
  }

  private static void summarise(Snapshot snapshot, PrintWriter err) {
    snapshot.warnings().forEach(warning -> err.println("warning: " + Terminal.escape(warning)));
    if (snapshot.tables().isEmpty()) {
      err.println("warning: No table was found. Check the database's name and the role's rights.");
    }
    err.printf(
        Locale.ROOT,
        "Tables and views: %,d. Triggers and rules: %,d. Routines: %,d."
            + " Columns marked as personal or secret: %,d.%n",
        snapshot.tables().size(),
        snapshot.tables().stream().mapToInt(table -> table.triggers().size()).sum(),
        snapshot.routines().size(),
        snapshot.tables().stream()
            .flatMap(table -> table.columns().stream())
            .filter(c -> c.sensitivity() != null && c.sensitivity() != Snapshot.Label.NONE)
            .count());
  }
}
