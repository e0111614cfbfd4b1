package dev.sqlguard.features.catalog;

import java.util.List;

/**
 * A function or procedure of the schema.
 *
 * @param schema empty when the DDL gives none
 * @param type the name of the type that it returns, in lower case
 * @param columns the names of the columns that it returns, if it declares them
 * @param many it returns a set of rows
 * @param language in lower case; empty when the DDL gives none
 * @param immutable it says so, which proves nothing of SQL code
 * @param body empty when it could not be read
 */
public record Routine(
    String schema,
    String name,
    List<String> parameters,
    String type,
    List<String> columns,
    boolean many,
    String language,
    boolean immutable,
    String body) {}
