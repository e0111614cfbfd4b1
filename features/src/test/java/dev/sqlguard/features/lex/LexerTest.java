package dev.sqlguard.features.lex;

import static dev.sqlguard.features.lex.Dialect.BIGQUERY;
import static dev.sqlguard.features.lex.Dialect.MYSQL;
import static dev.sqlguard.features.lex.Dialect.POSTGRESQL;
import static dev.sqlguard.features.lex.Dialect.SNOWFLAKE;
import static dev.sqlguard.features.lex.Dialect.SQLITE;
import static dev.sqlguard.features.lex.Dialect.SQLSERVER;
import static dev.sqlguard.features.lex.Dialect.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sqlguard.features.request.InvalidRequestException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LexerTest {
  static Stream<Arguments> texts() {
    return Stream.of(
        arguments(MYSQL, "1--1", "1 - - 1"),
        arguments(MYSQL, "1-- 1", "1"),
        arguments(MYSQL, "a /* b /* c */ d", "a d"),
        arguments(MYSQL, "a /*!50000 b */ c", "a b c"),
        arguments(MYSQL, "'a\\'b' \"c\" `d``e`", "<a'b> <c> {d`e}"),
        arguments(MYSQL, "1into 1e1into @a.b", "1into 1e1 into @a.b"),
        arguments(POSTGRESQL, "a /* b /* c */ d */ e", "a e"),
        arguments(POSTGRESQL, "a -- b\rc", "a c"),
        arguments(POSTGRESQL, "'a\\' E'b\\'' $x$ $$ $x$", "<a\\> <b'> < $$ >"),
        arguments(POSTGRESQL, "E'a'\n'b\\'c'", "<ab'c>"),
        arguments(POSTGRESQL, "U&\"n\\0065xt\" a$$b", "{next} a$$b"),
        arguments(
            POSTGRESQL, "a ? 'k' AND b=? OR c=%s OR d%s", "a ? <k> AND b = ?1 OR c = ?2 OR d % s"),
        arguments(POSTGRESQL, "a[1:n]::int #--b", "a [ 1 : n ] :: int #"),
        arguments(SQLITE, "[a;b] $a(';) :n /* open", "{a;b} ?a(';) ?n"),
        arguments(SQLSERVER, "[a]]b] #t N'x' 1edelete", "{a]b} #t <x> 1e delete"),
        arguments(SNOWFLAKE, "a // b\n@s/x//y v:f $$'$$", "a @s/x//y v : f <'>"),
        arguments(BIGQUERY, "'''a'b''' r'\\d' `p.d.t` # c", "<a'b> <\\d> {p} . {d} . {t}"),
        arguments(BIGQUERY, "FROM my-project.d.t", "FROM my-project . d . t"),
        arguments(UNKNOWN, "q'[it's]' `a` [b c]", "<it's> {a} {b c}"),
        arguments(POSTGRESQL, "a 'open", "a !"));
  }

  @ParameterizedTest
  @MethodSource("texts")
  void readsTextAsTheEngineDoes(Dialect dialect, String text, String expected) {
    assertThat(
            Lexer.tokens(text, dialect).stream()
                .map(LexerTest::show)
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  private static String show(Token token) {
    return switch (token.kind()) {
      case STRING -> "<" + token.text() + ">";
      case QUOTED_NAME -> "{" + token.text() + "}";
      case PLACEHOLDER -> "?" + token.text();
      case BROKEN -> "!";
      default -> token.text();
    };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          POSTGRESQL | ;SELECT 1;; SELECT 2; | SELECT SELECT
          SQLITE | CREATE TRIGGER t AFTER INSERT ON a BEGIN DELETE FROM b; DELETE FROM c; END; SELECT 1 | CREATE SELECT
          MYSQL | CREATE PROCEDURE p() BEGIN IF a THEN SELECT 1; END IF; END; SELECT 1 | CREATE SELECT
          MYSQL | CREATE PROCEDURE begin() SELECT 1; DROP TABLE t; END | CREATE DROP END
          SQLSERVER | SELECT 1 UNION ALL SELECT 2 DELETE t UPDATE t SET a = 1 SET NOCOUNT ON SELECT 3 | SELECT DELETE UPDATE SET SELECT
          SQLSERVER | WITH c AS (SELECT 1 a) INSERT t SELECT a FROM c SELECT CASE WHEN 1=1 THEN 1 ELSE 2 END | WITH SELECT
          SQLSERVER | IF EXISTS (SELECT 1) BEGIN DROP TABLE IF EXISTS t END | IF BEGIN DROP END
          SQLSERVER | GRANT SELECT, UPDATE ON t TO u WITH GRANT OPTION DROP TABLE t | GRANT DROP
          SQLSERVER | ALTER TABLE t DROP COLUMN a DROP TABLE u | ALTER DROP
          """)
  void splitsStatements(Dialect dialect, String text, String heads) {
    assertThat(
            Reading.all(text, dialect, "sql").get(0).statements().stream()
                .map(tokens -> tokens.key(0))
                .collect(Collectors.joining(" ")))
        .isEqualTo(heads);
  }

  @Test
  void readsPlainTextOnceAndContestedTextForEachEngine() {
    assertThat(Reading.all("SELECT \"a\" FROM t WHERE b = 'x'", UNKNOWN, "sql")).hasSize(1);
    assertThat(Reading.all("SELECT 'a\\'", UNKNOWN, "sql")).hasSize(Dialect.values().length);
  }

  @Test
  void refusesTextPastALimit() {
    for (String text :
        List.of("SELECT 1;".repeat(501), "SELECT " + "(".repeat(65), " ".repeat(300_000))) {
      assertThatThrownBy(() -> Reading.all(text, POSTGRESQL, "action.args.sql"))
          .isInstanceOf(InvalidRequestException.class)
          .hasMessageStartingWith("action.args.sql: ")
          .hasMessageContaining("limit");
    }
  }

  @Property
  void tokensAreInOrderAndInsideTheText(
      @ForAll
          @StringLength(max = 24)
          @Chars({
            '\'', '"', '`', '[', ']', '\\', '$', '/', '*', '-', '#', '!', '@', ':', '?', '.', 'e',
            '1', ' ', '\n', '('
          })
          String text,
      @ForAll Dialect dialect) {
    int at = 0;
    for (Token token : Lexer.tokens(text, dialect)) {
      assertThat(token.span().start()).isBetween(at, token.span().end());
      at = token.span().end();
    }
    assertThat(at).isLessThanOrEqualTo(text.length());
  }
}
