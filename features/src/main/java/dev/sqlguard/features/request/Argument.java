package dev.sqlguard.features.request;

/**
 * One scalar of an action's arguments, as text.
 *
 * @param path its keys joined by dots, with list positions in brackets: {@code json.rows[0].email}
 */
public record Argument(String path, String text) {}
