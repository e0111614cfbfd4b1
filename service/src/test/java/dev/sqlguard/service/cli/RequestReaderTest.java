package dev.sqlguard.service.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.collect.ImmutableList;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Trigger;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RequestReaderTest {
  private static final String GOOD = "{'action':{'tool':'t'}}";

  private static List<Entry> read(byte[] bytes) {
    return ImmutableList.copyOf(new RequestReader(new ByteArrayInputStream(bytes)));
  }

  private static List<Entry> read(String text) {
    return read(text.replace("GOOD", GOOD).replace('\'', '"').getBytes(UTF_8));
  }

  /** Each entry's line, with {@code !} after a broken one. */
  private static String outline(List<Entry> entries) {
    return String.join(
        " ", entries.stream().map(e -> e.line() + (e instanceof Entry.Broken ? "!" : "")).toList());
  }

  static Stream<Arguments> layouts() {
    return Stream.of(
        arguments("", ""),
        arguments("[ ]\n", ""),
        arguments("GOOD", "1"),
        arguments("\uFEFFGOOD\r\n\r\n  GOOD \r\n", "1 3"),
        arguments("GOOD GOOD", "1 1"),
        arguments("{\n  'action': {\n    'tool': 't'\n  }\n}\n{\n'action':\n{'tool':'t'}}", "1 6"),
        arguments("GOOD\n{\n 'action': {'tool': 't'}\n}", "1 2"),
        arguments("[GOOD,\n GOOD\n]", "1 2"),
        arguments("[GOOD, 7, 'a,]', {'id': oops}, [1, 2], GOOD]", "1 1! 1! 1! 1! 1"),
        arguments("[GOOD,\nGOOD", "1 2 2!"),
        arguments("[GOOD,\n]", "1"),
        arguments("[GOOD,,GOOD]", "1 1! 1"),
        arguments("GOOD,\nGOOD,\n{'action': {'tool': 't',},}", "1 2 3"),
        arguments("[GOOD GOOD]", "1 1! 1"),
        arguments("GOOD\nnot json\n[1, 2]\nnull\nGOOD", "1 2! 3! 4! 5"),
        arguments("[1, 2]\nGOOD", "1! 1! 2"),
        arguments("GOOD\n{'action':\nGOOD\nGOOD", "1 2! 3 4"),
        arguments("{'action':\nGOOD\nGOOD", "1! 2 3"),
        arguments("{'id': 'cut\nnot json\nGOOD", "1! 2! 3"),
        arguments("GOOD junk\nGOOD}\nGOOD", "1! 2! 3"),
        arguments("{\n 'id': oops,\n 'history': [\n  GOOD\n ]\n}\nGOOD", "1! 7"),
        arguments("GOOD\n{'a':" + "[".repeat(100_000) + "\nGOOD", "1 2! 3"),
        arguments("GOOD\n{'id':'" + "x".repeat(13 << 20) + "'}\nGOOD", "1 2! 3"));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("layouts")
  void findsEachRequestAndItsLine(String text, String expected) {
    assertThat(outline(read(text))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'intnet': 'x'                                       | intnet: unknown field
          'context': {'env': 'x'}                             | context.env: unknown field
          'intent': 'a', 'intent': 'b'                        | intent: is given twice
          'action': {'args': {'sql': 'a', 'sql': 'b'}}        | action.args.sql: is given twice
          'history': [{}, {'result': 'a', 'result': 'b'}]     | history[1].result: is given twice
          'context': {'max_rows': 1, 'maxRows': 2}            | context.max_rows: is given twice
          'context': {'max_rows': 1.5}                        | context.max_rows: must be an integer
          'context': {'max_rows': 3000000000}                 | context.max_rows: must be an integer
          'constraints': 'read-only'                          | constraints: must be a list
          'constraints': [null]                               | constraints[0]: must be a string
          'intent': ['a']                                     | intent: must be a string
          'trigger': 'whim'                                   | trigger: must be one of
          'action': {'tool': 't', 'args': 'SELECT 1'}         | action.args: must be an object
          'intent': '\\ud800'                                 | intent: is not valid UTF-8
          'intent': 'x'                                       | action: is required
          'request': 3                                        | request: must be an object
          'intent': NaN                                       | not valid JSON
          """)
  void anErrorNamesItsFieldAndKeepsTheId(String fields, String message) {
    Entry.Broken broken = (Entry.Broken) read("{'id': 'a', " + fields + "}").get(0);
    assertThat(broken.error().getMessage()).startsWith(message);
    assertThat(broken.error().getId()).isEqualTo("a");
  }

  @Test
  void takesWhatPeopleType() {
    List<Entry> entries =
        read(
            """
            {'id': 7, 'action': {'tool': 't'}, 'trigger': 'Tool_Result', 'context': 'a note'}
            {'action': {'tool': 't'}, 'intent': null, 'context': {'maxRows': '5'}}
            {'id': 'row', 'expect': ['ask'], 'request': GOOD}
            """);
    List<CheckRequest> requests = entries.stream().map(e -> ((Entry.Request) e).request()).toList();
    assertThat(requests).extracting(CheckRequest::getId).containsExactly("7", "", "row");
    assertThat(requests.get(0).getTrigger()).isEqualTo(Trigger.TRIGGER_TOOL_RESULT);
    assertThat(requests.get(0).getContext().getNotes()).isEqualTo("a note");
    assertThat(requests.get(1).getContext().getMaxRows()).isEqualTo(5);
    assertThat(((Entry.Request) entries.get(2)).row().path("expect").path(0).asText())
        .isEqualTo("ask");
  }

  @ParameterizedTest
  @CsvSource({"UTF-16LE", "UTF-16BE"})
  void readsUtf16WithAByteOrderMark(String charset) {
    String text = ("\uFEFF" + GOOD + "\r\n" + GOOD).replace('\'', '"');
    assertThat(outline(read(text.getBytes(Charset.forName(charset))))).isEqualTo("1 2");
  }

  @Test
  void aBadByteFailsOnlyItsLine() {
    String text = "{'action':{'tool':'caf\u00e9'}}\n" + GOOD;
    assertThat(outline(read(text.replace('\'', '"').getBytes(ISO_8859_1)))).isEqualTo("1! 2");
  }

  @Property(tries = 300)
  void aLineCutAnywhereCostsOnlyItself(
      @ForAll @IntRange(min = 1, max = 62) int length, @ForAll boolean first) {
    String cut =
        "{'id':'a\\n','history':[{'result':'x'},{}],'action':{'tool':'t'}}".substring(0, length);
    assertThat(outline(read((first ? "" : "GOOD") + "\n" + cut + "\nGOOD\nGOOD")))
        .isEqualTo((first ? "" : "1 ") + "2! 3 4");
  }

  @Property(tries = 2000)
  void anyTextEndsInEntries(
      @ForAll
          @Chars({'{', '}', '[', ']', '\'', ',', ':', '\n', ' ', '\\', '1'})
          @StringLength(max = 30)
          String text) {
    assertThat(read(text))
        .hasSizeLessThanOrEqualTo(2 * text.length())
        .allMatch(Entry.Broken.class::isInstance);
  }
}
