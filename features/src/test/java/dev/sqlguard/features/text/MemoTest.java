package dev.sqlguard.features.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoTest {
  private final List<String> read = new ArrayList<>();
  private final Memo<Integer> lengths =
      new Memo<>(
          2,
          key -> {
            read.add(key);
            return key.length();
          });

  @Test
  void readsAKeyOnceUntilItIsFull() {
    assertThat(List.of("a", "bb", "a", "ccc", "ccc", "a"))
        .map(lengths::get)
        .containsExactly(1, 2, 1, 3, 3, 1);
    assertThat(read).containsExactly("a", "bb", "ccc", "a");
  }

  @Test
  void keepsNoLongText() {
    String text = "x".repeat(Memo.LONGEST_KEY + 1);

    assertThat(lengths.get(text)).isEqualTo(lengths.get(text));
    assertThat(read).hasSize(2);
  }
}
