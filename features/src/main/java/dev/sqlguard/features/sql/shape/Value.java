package dev.sqlguard.features.sql.shape;

import com.google.common.primitives.Doubles;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.request.Binds;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.parse.Parsed;
import dev.sqlguard.features.text.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A constant as written or bound. */
record Value(String text, Literal.Type type) {
  /** The values behind a token: several for a bound array. */
  static List<Value> of(Token token, boolean negative, Binds binds) {
    return switch (token.kind()) {
      case NUMBER -> List.of(new Value((negative ? "-" : "") + token.text(), Literal.Type.NUMBER));
      case WORD -> List.of(new Value(Words.fold(token.text()), Literal.Type.KEYWORD));
      case PLACEHOLDER ->
          Parsed.bind(token, binds)
              .map(Value::bound)
              .orElse(List.of(new Value("?", Literal.Type.UNBOUND)));
      default -> List.of(new Value(token.text(), Literal.Type.STRING));
    };
  }

  private static List<Value> bound(Binds.Bind bind) {
    Literal.Type type = bind.numeric() ? Literal.Type.NUMBER : Literal.Type.STRING;
    return bind.items().isEmpty()
        ? List.of(new Value("null", Literal.Type.KEYWORD))
        : bind.items().stream().map(item -> new Value(item, type)).toList();
  }

  boolean isNull() {
    return type == Literal.Type.KEYWORD && text.equals("null");
  }

  @Nullable Double number() {
    if (type == Literal.Type.KEYWORD && !isNull()) {
      return text.equals("true") ? 1.0 : 0.0;
    }
    return Doubles.tryParse(text);
  }
}
