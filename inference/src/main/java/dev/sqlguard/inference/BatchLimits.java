package dev.sqlguard.inference;

import java.time.Duration;

/**
 * How a batcher groups its inputs.
 *
 * @param threads how many passes run side by side
 * @param tokens the most tokens in a batch of several inputs, padding included
 * @param padding the most that padding may multiply a batch's tokens by
 * @param fillWait how long a free worker waits for a batch to fill
 * @param bulkLull while bulk inputs keep coming at shorter intervals, a few batches of them gather
 */
public record BatchLimits(
    int threads, int tokens, double padding, Duration fillWait, Duration bulkLull) {}
