package dev.sqlguard.load.report;

import com.google.common.xml.XmlEscapers;
import com.google.errorprone.annotations.FormatMethod;
import dev.sqlguard.load.drive.Latency;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Latency against load as SVG: a panel for each kind of call, on one logarithmic scale. */
public final class Chart {
  private static final int PANEL = 340;
  private static final int LEFT = 60;
  private static final int PLOT = 260;
  private static final int TOP = 70;
  private static final int BOTTOM = 310;
  private static final List<Series> SERIES =
      List.of(
          new Series("median", "#0072b2", Latency::p50Ms),
          new Series("p90", "#009e73", Latency::p90Ms),
          new Series("p99", "#d55e00", Latency::p99Ms));

  private final Results results;
  private final List<Rpc> panels;
  private final StringBuilder svg = new StringBuilder();
  private final int lowestPower;
  private final int highestPower;

  private record Series(String name, String colour, Function<Latency, @Nullable Double> ms) {}

  private Chart(Results results, List<Rpc> panels) {
    this.results = results;
    this.panels = panels;
    DoubleSummaryStatistics range = new DoubleSummaryStatistics();
    for (Rpc rpc : panels) {
      for (int percent : Rpc.PERCENTS) {
        SERIES.forEach(series -> ms(rpc, percent, series).ifPresent(range::accept));
      }
    }
    target(Targets.MEDIAN_FACTOR).ifPresent(range::accept);
    target(Targets.TAIL_FACTOR).ifPresent(range::accept);
    lowestPower = (int) Math.floor(Math.log10(range.getMin()));
    highestPower = (int) Math.floor(Math.log10(range.getMax())) + 1;
  }

  /** Empty when no latency was measured. */
  public static Optional<String> of(Results results) {
    List<Rpc> panels =
        Arrays.stream(Rpc.values())
            .filter(rpc -> results.run(rpc.at(Rpc.PERCENTS.get(0))).isPresent())
            .toList();
    return panels.isEmpty() ? Optional.empty() : Optional.of(new Chart(results, panels).draw());
  }

  private String draw() {
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='400' viewBox='0 0 %1$d 400'"
            + " font-family='sans-serif' font-size='12' fill='#222'>",
        Math.max(2, panels.size()) * PANEL);
    add("<title>Latency against load</title><rect width='100%%' height='100%%' fill='white'/>");
    text(12, 22, "start", "Latency of a whole call, in ms");
    int at = 220;
    for (Series series : SERIES) {
      add("<rect x='%d' y='16' width='16' height='4' fill='%s'/>", at, series.colour());
      text(at + 22, 22, "start", series.name());
      at += 84;
    }
    for (int i = 0; i < panels.size(); i++) {
      add("<g transform='translate(%d)'>", i * PANEL);
      panel(panels.get(i));
      add("</g>");
    }
    text(12, 388, "start", results.setting().getOrDefault("Processor", ""));
    add("</svg>");
    return svg.toString();
  }

  private void panel(Rpc rpc) {
    add("<g font-weight='bold'>");
    text(x(50), TOP - 14, "middle", rpc.title());
    add("</g>");
    for (int power = lowestPower; power <= highestPower; power++) {
      for (int step : power == highestPower ? List.of(1) : List.of(1, 2, 5)) {
        double ms = step * Math.pow(10, power);
        rule(ms, step == 1 ? "stroke='#ccc'" : "stroke='#eee'");
        text(LEFT - 6, y(ms) + 4, "end", TextReport.number(ms));
      }
    }
    for (int percent : Rpc.PERCENTS) {
      text(x(percent), BOTTOM + 18, "middle", percent + "%");
    }
    String saturation = results.throughput(rpc.saturated()).map(TextReport::number).orElse("?");
    text(x(50), BOTTOM + 40, "middle", "Load, of a saturation of " + saturation + " checks/s");
    if (rpc == Rpc.CHECK) {
      target(Targets.MEDIAN_FACTOR).ifPresent(ms -> bound(ms, SERIES.get(0)));
      target(Targets.TAIL_FACTOR).ifPresent(ms -> bound(ms, SERIES.get(2)));
    }
    SERIES.forEach(series -> line(rpc, series));
  }

  private void line(Rpc rpc, Series series) {
    List<String> points = new ArrayList<>();
    for (int percent : Rpc.PERCENTS) {
      ms(rpc, percent, series)
          .ifPresent(
              ms -> {
                points.add(x(percent) + "," + y(ms));
                add(
                    "<circle cx='%d' cy='%d' r='3.5' fill='%s'/>",
                    x(percent), y(ms), series.colour());
              });
    }
    add(
        "<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>",
        String.join(" ", points), series.colour());
  }

  private void bound(double ms, Series series) {
    rule(ms, "stroke-dasharray='4 4' stroke='" + series.colour() + "'");
    add("<g fill='%s' font-size='10'>", series.colour());
    text(LEFT + 2, y(ms) - 4, "start", "target");
    add("</g>");
  }

  private void rule(double ms, String style) {
    add("<path d='M%d %dh%d' %s/>", LEFT, y(ms), PLOT, style);
  }

  private Optional<Double> ms(Rpc rpc, int percent, Series series) {
    return results.run(rpc.at(percent)).map(Run::latency).map(series.ms());
  }

  private Optional<Double> target(double factor) {
    return results.figure(Results.BASELINE_PASS).map(ms -> ms / factor);
  }

  private static int x(int percent) {
    return LEFT + PLOT * percent / 100;
  }

  private int y(double ms) {
    double height = (Math.log10(ms) - lowestPower) / (highestPower - lowestPower);
    return (int) Math.round(BOTTOM - height * (BOTTOM - TOP));
  }

  private void text(int x, int y, String anchor, String text) {
    String escaped = XmlEscapers.xmlContentEscaper().escape(text);
    add("<text x='%d' y='%d' text-anchor='%s'>%s</text>", x, y, anchor, escaped);
  }

  @FormatMethod
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
