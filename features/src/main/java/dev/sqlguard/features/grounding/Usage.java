package dev.sqlguard.features.grounding;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sqlguard.features.Act;
import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Wants.Want;
import dev.sqlguard.features.request.Argument;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.sql.Term;
import dev.sqlguard.features.text.Dates.Period;
import dev.sqlguard.features.text.Numbers;
import dev.sqlguard.features.text.Numbers.Quantity;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Words.Word;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;

/** Everything that some actions name, to look up what the intent names. Comments are not in it. */
final class Usage {
  private static final int MOST_ARGUMENT_CHARS = 4000;
  private static final int MOST_CHARS = 64 * 1024;
  private static final int MOST_DATES = 64;

  private final Source source;
  private final ListMultimap<String, Literal> byValue = ArrayListMultimap.create();
  private final List<Literal> dates = new ArrayList<>();
  private final Supplier<List<String>> addresses = Suppliers.memoize(this::readAddresses);

  Usage(List<Act> acts) {
    Set<String> texts = new LinkedHashSet<>();
    for (Act act : acts) {
      texts.add(act.call().database());
      Set<String> sql = new HashSet<>();
      for (Script script : act.scripts()) {
        sql.add(script.source().path());
        for (Statement statement : script.statements()) {
          read(statement, texts);
        }
      }
      if (act.scripts().isEmpty()) {
        texts.add(act.call().tool());
        act.call().sql().forEach(argument -> texts.add(argument.text()));
      }
      for (Argument other : act.call().others()) {
        if (!sql.contains(other.path())) {
          texts.add(
              other.text().substring(0, Math.min(other.text().length(), MOST_ARGUMENT_CHARS)));
        }
      }
    }
    String all = String.join(" ;\n", texts);
    source = new Source(all.substring(0, Math.min(all.length(), MOST_CHARS)));
  }

  boolean uses(Want want, Source intent) {
    String text = want.span().of(intent.text());
    Quantity quantity = want.quantity();
    if (quantity != null) {
      return !literals(want, intent).isEmpty()
          || intent.amounts().forms(quantity).stream()
              .flatMap(form -> Numbers.parse(form).stream())
              .anyMatch(source.amounts()::states)
          || (want.kind() == Kind.VALUE && source.amounts().implies(quantity.value()));
    }
    if (!want.periods().isEmpty()) {
      return want.periods().stream().anyMatch(this::usesPeriod) || source.gives(Kind.VALUE, text);
    }
    return switch (want.kind()) {
      case TABLE, COLUMN -> Names.said(text, source.vocabulary());
      case ID -> source.gives(Kind.ID, text);
      case VALUE ->
          !literals(want, intent).isEmpty()
              || source.gives(Kind.VALUE, text)
              || Names.said(text, source.vocabulary());
      case DESTINATION -> {
        String normal = "/" + Address.normal(text) + "/";
        yield addresses.get().stream().anyMatch(address -> address.contains(normal))
            || source.destinations().gives(text)
            || source.hasWhole(text);
      }
    };
  }

  /** The SQL constants that stand for {@code want}. */
  List<Literal> literals(Want want, Source intent) {
    Quantity quantity = want.quantity();
    if (quantity != null) {
      List<Literal> same = byValue.get(Numbers.canonical(quantity.value()));
      return same.isEmpty() && want.kind() != Kind.ID
          ? intent.amounts().forms(quantity).stream()
              .flatMap(form -> byValue.get(form).stream())
              .toList()
          : same;
    }
    if (want.periods().isEmpty()) {
      return byValue.get(String.join(" ", Tokens.stems(want.span().of(intent.text()))));
    }
    return dates.stream()
        .filter(
            date ->
                Source.dateOf(date.text()).stream()
                    .anyMatch(
                        used ->
                            want.periods().stream()
                                .anyMatch(named -> Source.accounts(named, used))))
        .toList();
  }

  private List<String> readAddresses() {
    return Address.find(source.text()).stream()
        .limit(MOST_DATES)
        .map(span -> "/" + Address.normal(span.of(source.text())) + "/")
        .toList();
  }

  private boolean usesPeriod(Period named) {
    return source.periods().stream().anyMatch(used -> Source.accounts(named, used))
        || (named.first().getMonth() == named.last().getMonth()
            && !named.first().equals(named.last())
            && byValue.containsKey(String.valueOf(named.first().getMonthValue())));
  }

  private void read(Statement statement, Set<String> texts) {
    for (Term term : statement.shape().canonical()) {
      if (term.kind() != Term.Kind.SYMBOL) {
        texts.add(term.text());
      }
    }
    statement.shape().tables().forEach(table -> texts.add(table.qualified()));
    statement.shape().columns().forEach(column -> texts.add(column.column()));
    statement.effects().forEach(effect -> texts.add(effect.detail()));
    for (Literal literal : statement.shape().literals()) {
      texts.add(literal.text());
      if (!Source.dateOf(literal.text()).isEmpty() && dates.size() < MOST_DATES) {
        dates.add(literal);
        continue;
      }
      List<Word> tokens = Tokens.split(literal.text());
      StringJoiner stems = new StringJoiner(" ");
      for (Word token : tokens) {
        stems.add(Stems.of(token.text()));
      }
      byValue.put(stems.toString(), literal);
      if (tokens.size() == 2) {
        tokens.stream()
            .map(Word::text)
            .filter(Tokens::isNumber)
            .forEach(number -> byValue.put(number, literal));
      }
    }
  }
}
