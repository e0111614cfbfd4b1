package dev.sqlguard.service.grpc;

import com.google.protobuf.Any;
import com.google.rpc.BadRequest;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.service.guard.AuditException;
import dev.sqlguard.service.guard.Completions;
import dev.sqlguard.service.guard.OverloadedException;
import dev.sqlguard.v1.CheckError;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.CheckResult;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns a failed check into what its caller is told. */
public final class Errors {
  private static final Logger LOG = LoggerFactory.getLogger(Errors.class);
  // A status travels in headers, which clients cap at 8 KiB, and a field's path is the caller's.
  private static final int LONGEST_TEXT = 200;

  private Errors() {}

  /** The outcome of {@code check} as a value, in a future that does not fail. */
  public static CompletableFuture<CheckResult> result(
      String id, CompletableFuture<CheckResponse> check) {
    CompletableFuture<CheckResult> result = new CompletableFuture<>();
    Completions.when(
        check,
        response -> result.complete(CheckResult.newBuilder().setResponse(response).build()),
        failure -> result.complete(CheckResult.newBuilder().setError(of(id, failure)).build()));
    Completions.cancelWith(result, check);
    return result;
  }

  public static CheckError of(String id, Throwable failure) {
    CheckError.Builder error =
        CheckError.newBuilder().setId(id).setMessage(brief(String.valueOf(failure.getMessage())));
    Status.Code code = code(failure);
    if (failure instanceof InvalidRequestException invalid) {
      error.setField(brief(invalid.field()));
    } else if (failure instanceof CancellationException) {
      error.setMessage("the check was cancelled");
    } else if (code == Status.Code.INTERNAL) {
      LOG.error("a check failed", failure);
      error.setMessage("internal error (" + failure.getClass().getSimpleName() + "); see the log");
    }
    return error.setCode(code.value()).build();
  }

  public static Status.Code code(Throwable failure) {
    if (failure instanceof InvalidRequestException) {
      return Status.Code.INVALID_ARGUMENT;
    } else if (failure instanceof OverloadedException) {
      return Status.Code.RESOURCE_EXHAUSTED;
    } else if (failure instanceof AuditException) {
      return Status.Code.UNAVAILABLE;
    } else if (failure instanceof StatusRuntimeException remote) {
      return remote.getStatus().getCode();
    }
    return failure instanceof CancellationException ? Status.Code.CANCELLED : Status.Code.INTERNAL;
  }

  static StatusRuntimeException status(Throwable failure) {
    if (failure instanceof StatusRuntimeException status) {
      return status;
    }
    CheckError error = of("", failure);
    com.google.rpc.Status.Builder status =
        com.google.rpc.Status.newBuilder().setCode(error.getCode()).setMessage(error.getMessage());
    if (!error.getField().isEmpty()) {
      status.addDetails(
          Any.pack(
              BadRequest.newBuilder()
                  .addFieldViolations(
                      BadRequest.FieldViolation.newBuilder()
                          .setField(error.getField())
                          .setDescription(error.getMessage()))
                  .build()));
    }
    return StatusProto.toStatusRuntimeException(status.build());
  }

  // The middle goes, since the field comes first and the problem last.
  private static String brief(String text) {
    if (text.codePointCount(0, text.length()) <= LONGEST_TEXT) {
      return text;
    }
    return text.substring(0, text.offsetByCodePoints(0, LONGEST_TEXT / 2))
        + "..."
        + text.substring(text.offsetByCodePoints(text.length(), -LONGEST_TEXT / 2));
  }
}
