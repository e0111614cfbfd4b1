package dev.sqlguard.inference;

/**
 * When one input waited and ran. The times are those of {@link System#nanoTime}.
 *
 * @param model the name of the model that ran it
 * @param batchSize how many inputs ran together
 */
public record Pass(String model, long queuedAt, long startedAt, long endedAt, int batchSize) {}
