package dev.sqlguard.features.sql;

import dev.sqlguard.features.request.Argument;
import java.util.List;

/**
 * The SQL of one argument. Every span below it is a range of that argument's text.
 *
 * @param stray it was found under a key that is not meant for SQL
 */
public record Script(Argument source, List<Statement> statements, boolean stray) {}
