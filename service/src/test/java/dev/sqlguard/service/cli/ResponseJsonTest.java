package dev.sqlguard.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.Finding;
import dev.sqlguard.v1.Scores;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ResponseJsonTest {
  private final Random random = new Random(1);

  @Test
  void printsEveryFieldAsProtobufDoes() throws InvalidProtocolBufferException {
    assertAsProtobuf((CheckResponse) filled(CheckResponse.newBuilder()));
  }

  @Test
  void printsDefaultsAndUnknownValuesAsProtobufDoes() throws InvalidProtocolBufferException {
    assertAsProtobuf(CheckResponse.getDefaultInstance());
    assertAsProtobuf(
        CheckResponse.newBuilder()
            .setVerdictValue(99)
            .setScores(Scores.newBuilder().setUnsafe(Double.NaN).setInjected(1e-9))
            .addFindings(Finding.getDefaultInstance())
            .build());
  }

  private static void assertAsProtobuf(CheckResponse response)
      throws InvalidProtocolBufferException {
    Entry.Request entry =
        new Entry.Request(
            1, CheckRequest.getDefaultInstance(), JsonNodeFactory.instance.objectNode());
    String expected =
        JsonFormat.printer()
            .preservingProtoFieldNames()
            .alwaysPrintFieldsWithNoPresence()
            .omittingInsignificantWhitespace()
            .print(response);

    assertThat(new JsonLines().response(entry, response)).isEqualTo(expected + "\n");
  }

  private Message filled(Message.Builder message) {
    for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
      if (field.isRepeated()) {
        message.addRepeatedField(field, sample(message, field));
        message.addRepeatedField(field, sample(message, field));
      } else {
        message.setField(field, sample(message, field));
      }
    }
    return message.build();
  }

  private Object sample(Message.Builder parent, FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case STRING -> field.getName() + " <a & 'b' = \"é\\\"> \n\t\b\033 \u2028 😀";
      case DOUBLE -> random.nextDouble();
      case INT -> random.nextInt();
      case BOOLEAN -> true;
      case ENUM -> field.getEnumType().findValueByNumber(1 + field.getNumber() % 3);
      case MESSAGE -> filled(parent.newBuilderForField(field));
      default -> throw new AssertionError("no sample for " + field);
    };
  }
}
