package dev.sqlguard.load.report;

/** A measured number, with what a reader needs to know about it. */
public record Figure(double value, String unit, String note) {}
