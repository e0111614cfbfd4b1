package dev.sqlguard.service.audit;

import com.google.common.base.Ascii;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import com.google.protobuf.util.Values;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.service.guard.Decision;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.Context;
import dev.sqlguard.v1.Finding;
import dev.sqlguard.v1.Step;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Copies messages without their values. It names what stays, so a new field is left out. */
final class Redaction {
  private static final String HIDDEN = "?";
  // An auditor needs to know which exception let a change through.
  private static final String QUOTES_ONLY_POLICY = "EXCEPTION_USED";

  private Redaction() {}

  static CheckRequest request(Decision decision) {
    CheckRequest request = decision.request();
    Context context = request.getContext();
    Map<String, String> sql = decision.evidence().map(Redaction::sqlByPath).orElse(Map.of());
    CallReader calls =
        decision
            .evidence()
            .map(evidence -> evidence.situation().venue().standing().calls())
            .orElse(CallReader.DEFAULT);
    Struct.Builder args = Struct.newBuilder();
    request
        .getAction()
        .getArgs()
        .getFieldsMap()
        .forEach((key, value) -> args.putFields(key, argument(key, value, sql, calls)));
    return CheckRequest.newBuilder()
        .setId(request.getId())
        .setAction(tool(request.getAction()).setArgs(args))
        .setIntent(hidden(request.getIntent()))
        .addAllConstraints(Collections.nCopies(request.getConstraintsCount(), HIDDEN))
        .setContext(
            Context.newBuilder()
                .setEnvironment(context.getEnvironment())
                .setRole(context.getRole())
                .setDialect(context.getDialect())
                .setMaxRows(context.getMaxRows())
                .setSchema(hidden(context.getSchema()))
                .setNotes(hidden(context.getNotes())))
        .setTriggerValue(request.getTriggerValue())
        .addAllHistory(request.getHistoryList().stream().map(Redaction::step).toList())
        .build();
  }

  static CheckResponse response(CheckResponse response) {
    return response.toBuilder()
        .clearFindings()
        .addAllFindings(response.getFindingsList().stream().map(Redaction::finding).toList())
        .build();
  }

  // A message can quote any part of the request, in any form, so none is searched for values.
  private static Finding finding(Finding finding) {
    if (finding.getCode().equals(QUOTES_ONLY_POLICY)) {
      return finding.toBuilder().clearSpan().build();
    }
    return Finding.newBuilder()
        .setCode(finding.getCode())
        .setSource(finding.getSource())
        .setFloor(finding.getFloor())
        .setMessage(hidden(finding.getMessage()))
        .build();
  }

  private static Step step(Step step) {
    return Step.newBuilder()
        .setAction(tool(step.getAction()))
        .setResult(hidden(step.getResult()))
        .build();
  }

  private static Action.Builder tool(Action action) {
    return Action.newBuilder().setTool(action.getTool());
  }

  private static Map<String, String> sqlByPath(Evidence evidence) {
    Map<String, String> sql = new HashMap<>();
    for (Script script : evidence.act().scripts()) {
      if (!script.stray()) {
        sql.put(script.source().path(), SqlRedaction.of(script, evidence.situation().dialect()));
      }
    }
    return sql;
  }

  private static Value argument(
      String key, Value value, Map<String, String> sql, CallReader calls) {
    // Some tools name a database by a connection string, password and all.
    if (calls.databaseKeys().contains(Ascii.toLowerCase(key))
        && SqlRedaction.isName(value.getStringValue())) {
      return value;
    }
    if (sql.containsKey(key + "[0]")) {
      return Values.of(
          IntStream.range(0, value.getListValue().getValuesCount())
              .mapToObj(i -> Values.of(sql.getOrDefault(key + "[" + i + "]", HIDDEN)))
              .toList());
    }
    return Values.of(sql.getOrDefault(key, HIDDEN));
  }

  private static String hidden(String text) {
    return text.isEmpty() ? "" : HIDDEN;
  }
}
