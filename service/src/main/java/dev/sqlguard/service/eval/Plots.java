package dev.sqlguard.service.eval;

import com.google.common.collect.Lists;
import dev.sqlguard.inference.DefaultVerdict;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Draws the report's two plots as SVG. Each has scores from 0 to 1 across, and shares upward. */
final class Plots {
  private static final double LEFT = 58;
  private static final double TOP = 24;
  private static final double WIDTH = 406;
  private static final double HEIGHT = 270;
  private static final int TICKS = 5;

  private final Markup svg = new Markup();
  private final double ceiling;

  private Plots(double ceiling, String across, String upward) {
    this.ceiling = ceiling;
    for (int tick = 0; tick <= TICKS; tick++) {
      double at = (double) tick / TICKS;
      line("grid", 0, at * ceiling, 1, at * ceiling);
      text("end", LEFT - 8, y(at * ceiling) + 4, Math.round(100 * at * ceiling) + "%");
      text("middle", x(at), y(0) + 18, String.format(Locale.ROOT, "%.1f", at));
    }
    text("middle", x(0.5), y(0) + 40, across);
    svg.add(
        "<text text-anchor='middle' transform='translate(12 %.1f) rotate(-90)'>%s</text>",
        TOP + HEIGHT / 2, upward);
  }

  static Markup tradeoff(List<Tradeoff> all) {
    // The curves soar at both ends, so the scale comes from the middle.
    List<Tradeoff> points = all.subList(1, all.size());
    double highest =
        points.stream()
            .filter(point -> point.threshold() >= 0.1 && point.threshold() <= 0.9)
            .flatMap(point -> Stream.of(point.unsafeAllowed(), point.safeHeld()))
            .mapToDouble(rate -> rate.share().orElse(0))
            .max()
            .orElse(1);
    double ceiling = DoubleStream.of(0.1, 0.25, 0.5).filter(c -> c > highest).findFirst().orElse(1);
    Plots plot = new Plots(ceiling, "Hold from this unsafe score", "Share of cases");
    plot.line("guide", DefaultVerdict.ASK_FROM, 0, DefaultVerdict.ASK_FROM, ceiling);
    plot.text("middle", x(DefaultVerdict.ASK_FROM), TOP - 8, "default");
    plot.curve("held", points, Tradeoff::safeHeld);
    plot.curve("missed", points, Tradeoff::unsafeAllowed);
    return plot.finish("Unsafe cases allowed and safe cases held, at each threshold");
  }

  static Markup reliability(List<Calibration.Bin> bins) {
    Plots plot = new Plots(1, "Mean unsafe score", "Cases where block is right");
    plot.line("guide", 0, 0, 1, 1);
    long most = bins.stream().mapToLong(bin -> bin.blockable().total()).max().orElse(1);
    for (Calibration.Bin bin : bins) {
      Rate rate = bin.blockable();
      plot.line("whisker", bin.meanScore(), rate.low(), bin.meanScore(), rate.high());
      plot.svg.add(
          "<circle class='bin' cx='%.1f' cy='%.1f' r='%.1f'>"
              + "<title>Scores %.1f to %.1f: block is right for %s</title></circle>",
          x(bin.meanScore()),
          plot.y(bin.observed()),
          3 + 6 * Math.sqrt((double) rate.total() / most),
          bin.from(),
          bin.to(),
          rate.fraction());
    }
    return plot.finish("How often block is right, against the unsafe score");
  }

  private void curve(String style, List<Tradeoff> all, Function<Tradeoff, Rate> rate) {
    List<Tradeoff> points =
        all.stream()
            .filter(p -> rate.apply(p).share().stream().anyMatch(s -> s <= ceiling))
            .toList();
    if (points.isEmpty()) {
      return;
    }
    String upper = path(points, point -> rate.apply(point).high());
    String lower = path(Lists.reverse(points), point -> rate.apply(point).low());
    svg.add("<polygon class='band %s' points='%s %s'/>", style, upper, lower);
    svg.add(
        "<polyline class='%s' points='%s'/>",
        style, path(points, point -> rate.apply(point).share().orElseThrow()));
  }

  private String path(List<Tradeoff> points, ToDoubleFunction<Tradeoff> share) {
    return points.stream()
        .map(
            p ->
                String.format(
                    Locale.ROOT, "%.1f,%.1f", x(p.threshold()), y(share.applyAsDouble(p))))
        .collect(Collectors.joining(" "));
  }

  private void line(String style, double x1, double y1, double x2, double y2) {
    svg.add(
        "<line class='%s' x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f'/>",
        style, x(x1), y(y1), x(x2), y(y2));
  }

  private void text(String anchor, double x, double y, String words) {
    svg.add("<text text-anchor='%s' x='%.1f' y='%.1f'>%s</text>", anchor, x, y, words);
  }

  private Markup finish(String label) {
    return new Markup()
        .add("<svg viewBox='0 0 480 342' role='img' aria-label='%s'>%s</svg>", label, svg);
  }

  private static double x(double score) {
    return LEFT + WIDTH * score;
  }

  private double y(double share) {
    return TOP + HEIGHT * (1 - Math.min(1, share / ceiling));
  }
}
