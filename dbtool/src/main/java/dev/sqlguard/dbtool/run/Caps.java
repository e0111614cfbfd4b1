package dev.sqlguard.dbtool.run;

import java.time.Duration;

/** The most that one call may return, and the longest that its statement may run. */
public record Caps(int rows, int bytes, Duration time) {}
