package dev.sqlguard.features.sql.shape;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import net.sf.jsqlparser.expression.Expression;
import org.jspecify.annotations.Nullable;

/**
 * Finds the expressions beneath any node of JSqlParser's tree. It reads fields, because a visitor
 * silently skips whatever its author, or the next release, left out.
 */
final class Nodes {
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (Class<?> owner = type; isSyntax(owner); owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
              if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
                field.setAccessible(true);
                fields.add(field);
              }
            }
          }
          return List.copyOf(fields);
        }
      };

  private Nodes() {}

  /** The nearest expressions beneath {@code node}. */
  static List<Expression> beneath(Object node) {
    List<Expression> found = new ArrayList<>();
    descend(node, found);
    return found;
  }

  /** The nearest expressions in or beneath any of {@code nodes}. */
  static List<Expression> among(@Nullable Object... nodes) {
    List<Expression> found = new ArrayList<>();
    for (Object node : nodes) {
      collect(node, found);
    }
    return found;
  }

  static <T> List<T> list(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }

  private static void collect(@Nullable Object node, List<Expression> found) {
    if (node instanceof Expression expression && !(node instanceof Collection)) {
      found.add(expression);
    } else if (node != null) {
      descend(node, found);
    }
  }

  private static void descend(Object node, List<Expression> found) {
    if (node instanceof Collection<?> items) {
      for (Object item : items) {
        collect(item, found);
      }
    } else if (node instanceof Map<?, ?> map) {
      collect(map.entrySet(), found);
    } else if (node instanceof Map.Entry<?, ?> entry) {
      collect(entry.getKey(), found);
      collect(entry.getValue(), found);
    } else {
      for (Field field : FIELDS.get(node.getClass())) {
        try {
          collect(field.get(node), found);
        } catch (IllegalAccessException e) {
          throw new LinkageError("cannot read " + field, e);
        }
      }
    }
  }

  private static boolean isSyntax(Class<?> type) {
    String name = type.getName();
    return name.startsWith("net.sf.jsqlparser.") && !name.contains(".parser.") && !type.isEnum();
  }
}
