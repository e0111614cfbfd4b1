package dev.sqlguard.service.cli;

/** A picocli command from another module, found by {@link java.util.ServiceLoader}. */
public interface Plugin {}
