package dev.sqlguard.service.grpc;

import static dev.sqlguard.service.grpc.Requests.DROP;
import static dev.sqlguard.service.grpc.Requests.READ;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.condition.OS.LINUX;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.service.audit.AuditLog;
import dev.sqlguard.service.config.Policy;
import dev.sqlguard.service.guard.ActionDigest;
import dev.sqlguard.service.guard.Cutoff;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Oversight;
import dev.sqlguard.v1.CheckPlanResponse;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.CheckResult;
import dev.sqlguard.v1.GuardGrpc;
import dev.sqlguard.v1.Verdict;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OversightTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  @TempDir Path folder;

  private Path log() {
    return folder.resolve("audit.jsonl");
  }

  private Rig rig(boolean observeOnly) throws IOException {
    Oversight oversight = new Oversight(observeOnly, AuditLog.open(log(), false));
    Guard guard = new Guard(Optional.of(new FakeModel()), Rig.PATIENT, Policy.NONE, oversight);
    guard.warmUp();
    return new Rig(guard, Duration.ofMinutes(1));
  }

  private static List<JsonNode> entries(Path file) throws IOException {
    List<JsonNode> entries = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      entries.add(JSON.readTree(line));
    }
    return entries;
  }

  private static List<CheckPlanResponse> plan(Rig rig) throws Exception {
    var plan = GuardGrpc.newBlockingV2Stub(rig.channel).withDeadlineAfter(120, SECONDS).checkPlan();
    plan.write(Requests.START);
    plan.write(Requests.step("1", DROP.getAction()));
    plan.halfClose();
    return List.of(plan.read(), plan.read());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyRpcGivesAReceiptAndLeavesOneEntryADecision(boolean observeOnly) throws Exception {
    try (Rig rig = rig(observeOnly)) {
      List<CheckResponse> answers = new ArrayList<>(List.of(rig.stub().check(DROP)));
      rig.stub().checkBatch(Requests.batch(2, DROP)).getResultsList().stream()
          .map(CheckResult::getResponse)
          .forEach(answers::add);
      List<CheckPlanResponse> plan = plan(rig);
      answers.add(plan.get(0).getStep());

      assertThat(plan.get(1).getSummary().hasEnforced()).isTrue();
      assertThat(plan.get(1).getSummary().getEnforced()).isEqualTo(!observeOnly);
      for (CheckResponse answer : answers) {
        assertThat(answer.getVerdict()).isEqualTo(Verdict.VERDICT_BLOCK);
        assertThat(answer.hasEnforced()).isTrue();
        assertThat(answer.getEnforced()).isEqualTo(!observeOnly);
        assertThat(answer.getActionDigest()).isEqualTo(ActionDigest.of(DROP.getAction()));
      }
      List<JsonNode> entries = entries(log());
      assertThat(entries)
          .extracting(entry -> entry.get("rpc").asText())
          .containsExactly("Check", "CheckBatch", "CheckBatch", "CheckPlan");
      assertThat(entries)
          .extracting(entry -> entry.get("decision_id").asText())
          .doesNotHaveDuplicates()
          .hasSameElementsAs(answers.stream().map(CheckResponse::getDecisionId).toList());
      assertThat(entries.get(0).at("/caller/address").asText()).startsWith("127.0.0.1:");
      assertThat(Files.getPosixFilePermissions(log()))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
  }

  @Test
  void anAnalysisThatRanOutOfTimeHasItsReceiptToo() {
    try (Guard guard =
        new Guard(
            (request, deadline) -> {
              throw new Deadline.Expired();
            },
            Optional.empty(),
            Rig.PATIENT)) {
      CheckResponse answer = guard.check(READ, Cutoff.never()).join();
      assertThat(answer.getFindings(0).getCode()).isEqualTo("ANALYSIS_TIMEOUT");
      assertThat(answer.getDecisionId()).isNotEmpty();
      assertThat(answer.getActionDigest()).isEqualTo(ActionDigest.of(READ.getAction()));
      assertThat(answer.getEnforced()).isTrue();
    }
  }

  @Test
  void theLogSurvivesRotationAndATornLine() throws Exception {
    try (Rig rig = rig(false)) {
      var unused = rig.stub().check(READ);
      Path rotated = Files.move(log(), folder.resolve("audit.1"));
      String id = rig.stub().check(READ).getDecisionId();
      assertThat(entries(rotated)).hasSize(1);
      assertThat(entries(log()).get(0).get("decision_id").asText()).isEqualTo(id);

      Files.writeString(log(), "");
      id = rig.stub().check(READ).getDecisionId();
      assertThat(entries(log()).get(0).get("decision_id").asText()).isEqualTo(id);

      Files.writeString(log(), "{\"version\":1,\"ty", APPEND);
      id = rig.stub().check(READ).getDecisionId();
      assertThat(JSON.readTree(Files.readAllLines(log()).get(2)).get("decision_id").asText())
          .isEqualTo(id);
    }
  }

  @Test
  @EnabledOnOs(LINUX)
  void aFullDiskFailsEveryRpcAndShowsInHealthUntilThereIsRoom() throws Exception {
    Files.createSymbolicLink(log(), Path.of("/dev/full"));
    try (Rig rig = rig(false)) {
      assertThatThrownBy(() -> rig.stub().check(READ))
          .hasMessageStartingWith("UNAVAILABLE: the audit log cannot be written (");
      assertThat(rig.stub().checkBatch(Requests.batch(2, READ)).getResultsList())
          .extracting(result -> result.getError().getCode())
          .containsOnly(Status.Code.UNAVAILABLE.value());
      assertThatThrownBy(() -> plan(rig)).hasMessageContaining("audit log");
      assertThat(rig.serving(GuardServer.AUDIT_HEALTH)).isFalse();
      assertThat(rig.serving(GuardGrpc.SERVICE_NAME)).isFalse();
      assertThat(rig.serving("")).isTrue();
      assertThat(rig.guard.audit().failures()).isEqualTo(4);

      Files.delete(log());
      Rig.await("recovery without a call", () -> rig.serving(GuardGrpc.SERVICE_NAME));
      assertThat(rig.stub().check(READ).getVerdict()).isEqualTo(Verdict.VERDICT_ALLOW);
      List<JsonNode> entries = entries(log());
      assertThat(entries)
          .extracting(entry -> entry.get("type").asText())
          .containsExactly("outage", "decision");
      assertThat(entries.get(0).get("withheld").asInt()).isEqualTo(4);
    }
  }
}
